// What the mocks answer when they are asked for a second opinion. A scenario lists `opinions`, each
// { answer, delayMs? } or { error: { status, type, message } }. When they run out, all is well.
import { setTimeout as sleep } from 'node:timers/promises';

export const isOpinion = (body) => JSON.stringify([body.system, body.instructions, body.input?.slice(0, -1)]).match(/You look over the shoulder|You are reading what one person typed/) !== null;

export async function nextOpinion(scenario) {
  const opinion = scenario.opinions?.shift() ?? { answer: { concern: 5 } };
  await sleep(opinion.delayMs ?? 0, null, { ref: false });
  return opinion;
}
