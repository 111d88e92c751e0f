// A scripted stand-in for the Responses API, which Codex uses.
import { execFileSync } from 'node:child_process';
import { appendFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { isOpinion, nextOpinion } from './opinions.mjs';

let serial = 0;
export const newId = (prefix) => `${prefix}_${process.pid}_${++serial}`;

// Most models have one tool, `exec`, and call the others from a script that prints only the output.
function asScript(t) {
  if (['exec', 'wait'].includes(t.name)) return t;
  const name = t.namespace ? `${t.namespace}__${t.name}` : t.name;
  return { name: 'exec', input: `const r = await tools.${name}(${JSON.stringify(t.input ?? {})}); text(r.output ?? r);` };
}

function toItems(reply, scripted) {
  const items = (reply.tools ?? []).map((t) => (scripted ? asScript(t) : t)).map((t) => (typeof t.input === 'string'
    ? { type: 'custom_tool_call', call_id: newId('call'), name: t.name, input: t.input }
    : { type: 'function_call', call_id: newId('call'), name: t.name, namespace: t.namespace, arguments: JSON.stringify(t.input ?? {}) }));
  if (reply.text) items.unshift({ type: 'message', id: newId('msg'), role: 'assistant', content: [{ type: 'output_text', text: reply.text }] });
  return items;
}

// On a subscription, the interactive client does not start until it knows where its account is served.
// That must be an HTTPS origin, though the requests still go to openai_base_url.
const accounts = (host) => ({
  accounts: [{ id: 'dummy', plan_type: 'pro', structure: 'personal', workspace_backend_origin: `https://${host}`, account_routing_override: 'NO_CONSTRAINT' }],
  account_ordering: ['dummy'], default_account_id: 'dummy',
});

// Resolves to { url, beginTurn, close }, as startMock in mock-api.mjs does.
export async function startResponsesMock(scenario, log) {
  let turn = 0;
  let usage = 1000;
  writeFileSync(log, '');
  const server = createServer(async (req, res) => {
    const chunks = [];
    for await (const chunk of req) chunks.push(chunk);
    if (req.url.endsWith('/accounts/check')) return res.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(accounts(req.headers.host)));
    if (!req.url.endsWith('/responses')) return res.writeHead(404).end();
    if (req.method !== 'POST') return res.writeHead(426).end(); // no WebSocket
    const raw = Buffer.concat(chunks);
    const body = JSON.parse(req.headers['content-encoding'] === 'zstd' ? execFileSync('zstd', ['-d'], { input: raw }) : raw);
    let kind = JSON.stringify(body.input.at(-1)).includes('CONTEXT CHECKPOINT COMPACTION') ? 'compact' : 'main';
    if (body.text?.format?.schema) kind = isOpinion(body) ? 'opinion' : 'side';
    appendFileSync(log, JSON.stringify({ turn, kind, login: req.headers.authorization?.slice(0, 16), body }) + '\n');
    let reply = { text: 'Mock summary.', usage: 1000 };
    if (kind === 'main') {
      reply = scenario.turns[turn].replies?.shift() ?? { text: 'ok' };
      usage = reply.usage ?? usage;
    } else if (kind === 'compact') {
      usage = reply.usage;
    } else if (kind === 'opinion') {
      const { answer, error } = await nextOpinion(scenario);
      if (error) return res.writeHead(error.status, { 'content-type': 'application/json' }).end(JSON.stringify({ error }));
      reply.text = JSON.stringify({ kind: null, say: null, ...answer });
    }
    const id = newId('resp');
    const tokens = kind === 'main' ? usage : reply.usage;
    const scripted = JSON.stringify([body.tools, body.input]).includes('"name":"exec"');
    const send = (type, data) => res.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
    res.writeHead(200, { 'content-type': 'text/event-stream' });
    send('response.created', { response: { id } });
    for (const item of toItems(reply, scripted)) send('response.output_item.done', { item });
    send('response.completed', { response: { id, usage: { input_tokens: tokens, output_tokens: 10, total_tokens: tokens + 10 } } });
    res.end();
  });
  await new Promise((done) => server.listen(0, '127.0.0.1', done));
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    beginTurn(i) { turn = i; },
    close() { server.closeAllConnections(); server.close(); },
  };
}
