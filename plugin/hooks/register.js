// The mod asks for the second opinion through the session's own login, after the Stop. It holds no
// rule: the binary says whether to ask and what, and what the person hears of the answer.

// Set when the binary is missing, or older than this mod. The hook then serves.
let standsDown = false;

export function register(on) {
  on('classic.Stop', async ($, stop, next) => {
    // Where nothing is drawn, as under `claude -p`, the client may exit with the turn. Only the
    // hook's own process outlives that.
    if (standsDown || (await $.session.surfaces()).length === 0) return next(stop);
    // The hooks get this key, and ours leaves the turn to the mod unless the settings need the hook.
    const result = await next({ ...stop, session_health_mod: true });
    $.clock.after(0, () => consult($, stop).catch((err) => {
      standsDown = true;
      $.ui.log(`the hook takes over: ${err.message}`, { to: 'debug' });
    }));
    return result;
  });
}

async function consult($, stop) {
  let step = await binary($, 'begin', stop);
  if (step.call) {
    const result = await $.model.complete({ model: await $.session.model(), ...step.call })
      .catch((err) => ({ reason: 'refused', error: err.message }));
    step = await binary($, 'finish', { pending: step.pending, result });
  }
  if (await $.session.id() !== stop.session_id) return; // the person has cleared the conversation
  for (const line of step.show ?? []) $.ui.log(line);
}

async function binary($, phase, input) {
  const done = await $.process.run(['sh', `${$.plugin.root}/scripts/launch.sh`, 'mod', phase], {
    stdin: JSON.stringify(input),
    env: { CLAUDE_PROJECT_DIR: await $.session.root() }, // as a hook has it
    timeoutMs: 120_000,
  });
  if (done.exitCode !== 0) throw new Error(done.stderr);
  return JSON.parse(done.stdout);
}
