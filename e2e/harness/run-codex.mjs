// Drives the real Codex client through a scenario against mock-responses.mjs.
// Start it through isolate.sh. See README.md.
import { spawn } from 'node:child_process';
import { mkdirSync, openSync, readFileSync, writeSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { fail, requireIsolation } from './guard.mjs';
import { codexLogin } from './logins.mjs';
import { newId, startResponsesMock } from './mock-responses.mjs';

const [codex, project, scenarioPath, out, home] = process.argv.slice(2).map((p) => resolve(p));
if (!home) fail('usage: isolate.sh node run-codex.mjs <codex> <project-dir> <scenario.json> <out-dir> <home-dir>');
requireIsolation(home);
for (const dir of [project, out, join(home, '.codex')]) mkdirSync(dir, { recursive: true });
const scenario = JSON.parse(readFileSync(scenarioPath, 'utf8'));
const mock = await startResponsesMock(scenario, join(out, 'requests.jsonl'));
const { flags, variables } = codexLogin(scenario.login, join(home, '.codex'), mock.url);
let turn = 0;

const env = { PATH: process.env.PATH, HOME: home, CODEX_HOME: join(home, '.codex'), LANG: 'C.UTF-8', ...variables };
const options = { cwd: project, env, timeout: scenario.timeoutMs ?? 120_000 };
const streams = [openSync(join(out, 'stream.jsonl'), 'w'), openSync(join(out, 'stderr.txt'), 'w')];

// `codex exec` runs one turn, so each later turn resumes the thread.
async function runExec() {
  let exit = 0;
  for (; exit === 0 && turn < scenario.turns.length; turn++) {
    mock.beginTurn(turn);
    const args = ['exec', '--json', '--skip-git-repo-check', ...flags, ...(scenario.args ?? []), ...(turn ? ['resume', '--last'] : []), scenario.turns[turn].prompt];
    const client = spawn(codex, args, { ...options, stdio: ['ignore', ...streams] });
    exit = await new Promise((done) => client.on('close', (code, signal) => done(code ?? signal)));
  }
  return { exit, sessionId: readFileSync(join(out, 'stream.jsonl'), 'utf8').match(/"thread_id":"([^"]+)"/)?.[1] };
}

// Only the app server, which the editor and the desktop app use, can revert or fork a thread.
async function runAppServer() {
  const client = spawn(codex, [...flags, 'app-server'], { ...options, stdio: ['pipe', 'pipe', streams[1]] });
  const closed = new Promise((done) => client.on('close', done));
  const lines = createInterface({ input: client.stdout })[Symbol.asyncIterator]();
  async function until(test) {
    for (let line; !(line = await lines.next()).done;) {
      writeSync(streams[0], line.value + '\n');
      const message = JSON.parse(line.value);
      if (test(message)) return message;
    }
    return fail('the app server ended early');
  }
  async function request(method, params) {
    const id = newId('rpc');
    client.stdin.write(JSON.stringify({ id, method, params }) + '\n');
    const { result, error } = await until((message) => message.id === id);
    return error ? fail(`${method}: ${error.message}`) : result;
  }
  await request('initialize', { clientInfo: { name: 'harness', version: '1' }, capabilities: { experimentalApi: true } });
  const access = { approvalPolicy: 'never', sandbox: 'danger-full-access' };
  let threadId = (await request('thread/start', access)).thread.id;
  const turnIds = [];
  for (; turn < scenario.turns.length; turn++) {
    mock.beginTurn(turn);
    const { prompt, revert, fork } = scenario.turns[turn];
    if (revert) await request('thread/revert', { threadId, beforeTurnId: turnIds.splice(-revert)[0] });
    if (fork) threadId = (await request('thread/fork', { threadId, ...access })).thread.id;
    turnIds.push((await request('turn/start', { threadId, input: [{ type: 'text', text: prompt }] })).turn.id);
    await until((message) => message.method === 'turn/completed');
  }
  client.stdin.end();
  await closed;
  return { exit: 0, sessionId: threadId };
}

const { exit, sessionId } = await (scenario.turns.some((t) => t.revert || t.fork) ? runAppServer() : runExec());
mock.close();
console.log(JSON.stringify({ exit, sessionId, turns: turn }));
process.exit(exit === 0 ? 0 : 1);
