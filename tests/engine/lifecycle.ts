import type { Rig } from './rig.ts';

export const WINDOW = 10_000;

/** Text of about this many tokens, by any count. */
export const words = (tokens: number) => 'cat '.repeat(tokens);

/** A conversation that fills this share of the window, in turns of a twentieth, with a fact in its first message. */
export function seedShare(rig: Rig, share: number, window = WINDOW) {
  const half = window / 40 - 8;
  return rig.seed(Math.round(share * 20), (turn) => [
    `${turn === 1 ? 'my dog is Rex.' : `question ${turn}`} ${words(half)}`,
    `answer ${turn} ${words(half)}`,
  ]);
}

export async function usedTokens(rig: Rig, conversation: string) {
  const { instructions, pins, checkpoint, turns } = await rig.api.conversations.meter({ conversation });
  return instructions + pins + checkpoint + turns;
}

export function attempts(rig: Rig) {
  return rig.store.sql.all<Record<string, unknown>>('SELECT * FROM attempt ORDER BY id');
}

export const kinds = (rig: Rig) => rig.sim.requests.map((request) => request.kind);

export async function choose(rig: Rig, conversation: string, choice) {
  await rig.api.chat.choose({ conversation, choice });
  return (await rig.replyEnded(conversation)).failure;
}

export const NOT_AHEAD = { compaction: { ahead: false } };
