// Drives the real Copilot CLI through a scenario against mock-api.mjs.
// Start it through isolate.sh, which provides the isolation.
//
// A scenario is as for run-client.mjs: turns, args, env, compactReply, timeoutMs. The differences:
// - Each turn is one `copilot -p`, and all share a session. A turn may have its own `args`.
// - With "ui": true there is one client, in tmux. A turn is then
//   { prompt?, keys?, replies?, until?, waitMs? }: it waits `waitMs`, types the prompt, sends the
//   tmux keys, waits until the screen matches `until`, and saves the screen.
//   A turn without `replies` leaves those of the one before in place.
// - The mock cannot tell a subagent's requests, so its replies go among the turn's, in order.
// - The client unpacks itself into a new home, which takes seconds. To share one copy, set
//   COPILOT_PKG_CACHE_HOME in `env`.
// Output: requests.jsonl, stream.jsonl (with "ui", the screens) and stderr.txt.
import { execFile, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, openSync, readdirSync, readFileSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fail, requireIsolation } from './guard.mjs';
import { startMock } from './mock-api.mjs';

const [copilot, project, scenarioPath, out, home] = process.argv.slice(2).map((p) => resolve(p));
if (!home) fail('usage: isolate.sh node run-copilot.mjs <copilot> <project-dir> <scenario.json> <out-dir> <home-dir>');
requireIsolation(home);
const configDir = join(home, '.copilot');
for (const dir of [project, out, configDir, join(home, 'tmp')]) mkdirSync(dir, { recursive: true });
for (const name of ['stream.jsonl', 'stderr.txt']) rmSync(join(out, name), { recursive: true, force: true });

// {{project}}, {{home}} and {{out}} are replaced anywhere in the scenario.
const vars = { project: realpathSync(project), home, out };
const scenario = JSON.parse(readFileSync(scenarioPath, 'utf8')
  .replace(/\{\{(project|home|out)\}\}/g, (_, name) => JSON.stringify(vars[name]).slice(1, -1)));
const mock = await startMock(scenario, join(out, 'requests.jsonl'));
const deadline = Date.now() + (scenario.timeoutMs ?? 120_000);
const args = scenario.args ?? [];

const env = Object.fromEntries(Object.entries({
  PATH: process.env.PATH, HOME: home, TMPDIR: join(home, 'tmp'), LANG: 'C.UTF-8',
  COPILOT_OFFLINE: 'true', COPILOT_AUTO_UPDATE: 'false', COPILOT_MODEL: 'claude-sonnet-4.6',
  COPILOT_PROVIDER_TYPE: 'anthropic', COPILOT_PROVIDER_BASE_URL: mock.url, COPILOT_PROVIDER_API_KEY: 'dummy-key',
  ...scenario.env, // null unsets a variable
}).filter(([, value]) => value !== null));

// A project's own hooks and servers load only if it is trusted. A home's own list is left alone.
const config = join(configDir, 'config.json');
if (!existsSync(config)) writeFileSync(config, JSON.stringify({ trustedFolders: [vars.project] }));

let finished = 0;

async function runPrompts() {
  const chosen = args.some((a) => /^--(resume|continue|session-id)/.test(a));
  const session = chosen ? [] : [`--session-id=${randomUUID()}`];
  for (const turn of scenario.turns) {
    await sleep(turn.waitMs ?? 0);
    mock.beginTurn(finished);
    const client = spawn(copilot, ['-p', turn.prompt, '--output-format', 'json', ...session, ...args, ...(turn.args ?? [])], {
      cwd: project, env, timeout: Math.max(deadline - Date.now(), 1), killSignal: 'SIGKILL',
      stdio: ['ignore', openSync(join(out, 'stream.jsonl'), 'a'), openSync(join(out, 'stderr.txt'), 'a')],
    });
    client.on('error', (err) => fail(err.message));
    const exit = await new Promise((done) => client.on('close', (code, signal) => done(code ?? signal)));
    if (exit !== 0) return exit;
    finished++;
  }
  return 0;
}

// The tmux server is this run's own: its socket is in the home, named from there to keep the path short.
async function runUI() {
  const tmux = (...words) => new Promise((done) => execFile('tmux', ['-S', 'tmux', ...words], { env, cwd: join(home, 'tmp') },
    (err, stdout) => done(err ? null : stdout)));
  const screen = () => tmux('capture-pane', '-p');
  async function shows(pattern) {
    for (let text; Date.now() < deadline && (text = await screen()) !== null; await sleep(150)) {
      if (new RegExp(pattern).test(text)) return true;
    }
    return false;
  }
  async function type(text) {
    await tmux('send-keys', '-l', '--', text);
    await sleep(400);
    await tmux('send-keys', 'Enter');
  }

  await tmux('new-session', '-d', '-x', '160', '-y', '70', '-c', project, 'env', copilot, ...args);
  let ok = await shows(scenario.ready ?? '/ commands');
  for (const turn of scenario.turns) {
    if (!ok) break;
    await sleep(turn.waitMs ?? 700);
    if (turn.replies) mock.beginTurn(finished);
    if (turn.prompt) await type(turn.prompt);
    for (const key of turn.keys ?? []) await tmux('send-keys', key).then(() => sleep(400));
    ok = await shows(turn.until ?? '');
    await sleep(500);
    appendFileSync(join(out, 'stream.jsonl'), `=== turn ${finished}\n${await screen()}`);
    if (ok) finished++;
  }
  if (!ok) console.error(`gave up at this screen:\n${await screen()}`);
  // After a fork, /exit closes only the session in front.
  for (let i = 0; ok && i < 200 && await screen() !== null; i++) await (i % 20 ? sleep(150) : type('/exit'));
  const stuck = await screen() !== null;
  await tmux('kill-server');
  return ok && !stuck ? 0 : 'timeout';
}

const exit = await (scenario.ui ? runUI() : runPrompts());
mock.close();

let sessionId;
const state = join(configDir, 'session-state');
if (existsSync(state)) {
  const file = (id) => join(state, id, 'events.jsonl');
  sessionId = readdirSync(state).filter((id) => existsSync(file(id))).sort((a, b) => statSync(file(a)).mtimeMs - statSync(file(b)).mtimeMs).at(-1);
}
console.log(JSON.stringify({ exit, sessionId, turns: finished }));
process.exit(exit === 0 && finished === scenario.turns.length ? 0 : 1);
