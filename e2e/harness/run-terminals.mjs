// Drives several terminals at once in tmux. Each holds the UI of the real Claude Code client,
// with a mock API of its own, or any other command. Start it through isolate.sh.
//
// A scenario is { steps: [...] }, and each step names its terminal with `in`:
//   { in, client: { args?, replies?, opinions?, login? } }
//                                        starts the client, and waits for its prompt
//   { in, codex: { program, ... } }      starts Codex, with the same members
//   { in, command: [...] }               starts another program
//   { in, type }                         types a line
//   { in, keys: [...] }                  presses keys, named as tmux names them
//   { in, until, save? }                 waits until the screen matches a regular expression,
//                                        and keeps the screen as <out-dir>/<save>
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fail, requireIsolation } from './guard.mjs';
import { claudeLogin, codexLogin } from './logins.mjs';
import { startMock } from './mock-api.mjs';
import { startResponsesMock } from './mock-responses.mjs';

const [claude, project, scenarioPath, out, home] = process.argv.slice(2).map((p) => resolve(p));
if (!home) fail('usage: isolate.sh node run-terminals.mjs <claude> <project-dir> <scenario.json> <out-dir> <home-dir>');
requireIsolation(home);
const configDir = join(home, '.claude');
for (const dir of [project, out, configDir, join(home, 'tmp')]) mkdirSync(dir, { recursive: true });
const scenario = JSON.parse(readFileSync(scenarioPath, 'utf8'));

// These answer the questions of a first start: the theme, the key and trust in the folder.
const key = 'dummy-key';
const statePath = join(configDir, '.claude.json');
const state = existsSync(statePath) ? JSON.parse(readFileSync(statePath, 'utf8')) : {};
const folder = realpathSync(project);
writeFileSync(statePath, JSON.stringify({
  ...state, hasCompletedOnboarding: true, theme: 'dark', customApiKeyResponses: { approved: [key], rejected: [] },
  projects: { ...state.projects, [folder]: { ...state.projects?.[folder], hasTrustDialogAccepted: true } },
}));

const env = {
  PATH: process.env.PATH, HOME: home, CLAUDE_CONFIG_DIR: configDir, TMPDIR: join(home, 'tmp'), LANG: 'C.UTF-8',
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1', DISABLE_AUTOUPDATER: '1',
};
// The socket's path is relative, because a whole one may be longer than a socket's may be.
const tmux = (...args) => execFileSync('tmux', ['-u', '-f', '/dev/null', '-S', 'tmux.sock', ...args], { cwd: out, env, encoding: 'utf8' });
const start = (name, command) => tmux('new-session', '-d', '-s', name, '-x', String(scenario.columns ?? 120), '-y', '40', '-c', project, 'env', ...command);
const assignments = (variables) => Object.entries(variables).map((pair) => pair.join('='));
const running = (name) => tmux('list-sessions', '-F', '#S').split('\n').includes(name);

async function until(name, test) {
  let screen = '';
  for (const end = Date.now() + 90_000; Date.now() < end; await sleep(200)) {
    screen = running(name) ? tmux('capture-pane', '-p', '-t', `=${name}:`) : '(closed)';
    if (test(screen)) return screen;
    if (screen === '(closed)') break;
  }
  throw new Error(`${name} never passed ${test}. It shows:\n${screen}`);
}

const mocks = [];
try {
  start('idle', ['sleep', '600']); // keeps the server up when a terminal closes
  for (const step of scenario.steps) {
    if (step.client) {
      const mock = await startMock({ turns: [{ replies: step.client.replies }], opinions: step.client.opinions }, join(out, `${step.in}.requests.jsonl`));
      mocks.push(mock);
      start(step.in, [...assignments(claudeLogin(step.client.login, configDir)), `ANTHROPIC_BASE_URL=${mock.url}`, claude, '--permission-mode', 'default', ...(step.client.args ?? [])]);
      await until(step.in, (screen) => screen.includes('❯'));
    }
    if (step.codex) {
      const { program, args = [], replies, opinions, login } = step.codex;
      const mock = await startResponsesMock({ turns: [{ replies }], opinions }, join(out, `${step.in}.requests.jsonl`));
      mocks.push(mock);
      const { flags, variables } = codexLogin(login, join(home, '.codex'), mock.url);
      start(step.in, [...assignments(variables), program, ...flags, ...args]);
      // Codex draws its prompt at once, and drops what is sent before its footer names the model.
      await until(step.in, (screen) => /^ +gpt-\S+ .*·/im.test(screen));
    }
    if (step.command) start(step.in, step.command);
    if (step.type) {
      tmux('send-keys', '-t', `=${step.in}:`, '-l', step.type);
      // An Enter that comes with the text is taken as part of a paste.
      await until(step.in, (screen) => screen.replace(/\s/g, '').includes(step.type.replace(/\s/g, '').slice(0, 40)));
      await sleep(300);
      tmux('send-keys', '-t', `=${step.in}:`, 'Enter');
    }
    for (const pressed of step.keys ?? []) {
      await sleep(500);
      tmux('send-keys', '-t', `=${step.in}:`, pressed);
    }
    if (step.until) {
      const screen = await until(step.in, (shown) => new RegExp(step.until).test(shown));
      if (step.save) writeFileSync(join(out, step.save), screen);
    }
  }
} catch (err) {
  console.error(`waiting for a step: ${err.message}`);
  process.exitCode = 1;
} finally {
  const pids = tmux('list-panes', '-a', '-F', '#{pane_pid}').trim().split('\n');
  tmux('kill-server');
  // A client writes to its home while it exits, and the caller is about to delete that.
  const alive = (pid) => existsSync(`/proc/${pid}`) && !readFileSync(`/proc/${pid}/stat`, 'utf8').includes(') Z ');
  for (let i = 0; i < 50 && pids.some(alive); i++) await sleep(200);
  for (const mock of mocks) mock.close();
}
