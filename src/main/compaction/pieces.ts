import type { Cuts } from '../../shared/compaction.ts';
import type { Checkpoint } from '../history/checkpoints.ts';
import { buildContext, itemsOf } from '../history/context.ts';
import type { Entry } from '../history/entries.ts';
import type { Pin } from '../history/initial-context.ts';
import { type Item, fullTextOf } from '../history/items.ts';
import { note } from '../history/notes.ts';
import { cutMiddle } from '../history/retention.ts';
import { countItem, countItems, countText } from '../history/tokens.ts';
import type { Place } from '../store/branches.ts';
import { type ContextQuery, PAGE_ENTRIES, readCircumstances } from '../store/context.ts';
import type { Store } from '../store/store.ts';

/** The share of a request that a stubbed output keeps, at its two ends. */
export const STUB_SHARE = 0.1;

export interface Piece {
  /** What was carried so far, then the next stretch of history. */
  input: Item[];
  /** The same with nothing stubbed or split, to retain user messages from. */
  originals: Item[];
  end: Place;
  /** Not zero when the piece stops inside the turn that ends at `end`. */
  textOffset: number;
  cuts: Cuts;
}

export interface PieceQuery extends ContextQuery {
  /** The last piece's result, or the checkpoint that the job starts from. */
  carried: Checkpoint | null;
  /** The depth of that starting checkpoint. Nothing at or before it is read. */
  floor: number;
  anchor: Place;
  /** The most that the input may hold, by our estimate. */
  capacity: number;
  /** Gives the main thread back between steps. It throws if the anchor has left the branch meanwhile. */
  pause(this: void): Promise<void>;
}

/** As many whole turns as fit. A turn that does not fit alone has its last outputs stubbed, or else is split. */
export async function nextPiece(store: Store, query: PieceQuery): Promise<Piece> {
  const { conversation, carried, anchor, capacity, pause } = query;
  const { branches } = store;
  const circumstances = readCircumstances(store, query);
  const read = async (
    checkpoint: Checkpoint | null,
    first: number,
    last: number,
    pins: readonly Pin[] = [],
  ): Promise<Item[]> => {
    const entries: Entry[] = [];
    for (let start = first; start <= last; start += PAGE_ENTRIES) {
      entries.push(...store.entries.range(conversation, start, Math.min(last, start + PAGE_ENTRIES - 1)));
      await pause();
    }
    const items = itemsOf(buildContext({ ...circumstances, pins, checkpoint, entries }).parts);
    await pause();
    return items;
  };
  const done = carried?.depth ?? -1;

  if (carried?.textOffset) {
    const end = branches.get(conversation, carried.anchor);
    const first = Math.max(query.floor + 1, branches.turnStart(end)?.depth ?? 0);
    return excerpt(query, await read(null, first, end.depth), end);
  }

  // The running totals leave out the notes of the date, so the first guess can be a little too large.
  // Pins need no folding. They go along only while they fit, so that the request repeats the last turn's cached prefix.
  let pins = carried?.state === 'piece' ? [] : circumstances.pins;
  for (let room = capacity - countItems(carried?.items ?? []); room > 0; pins = []) {
    const deepest = branches.deepestWithin(conversation, branches.totalAt(conversation, done) + room);
    const end = deepest >= anchor.depth ? anchor : branches.endOfTurnBefore(branches.at(conversation, deepest + 1));
    if (!end || end.depth <= done) break;
    const input = await read(carried, done + 1, end.depth, pins);
    if (countItems(input) <= capacity) return { input, originals: input, end, textOffset: 0, cuts: {} };
    if (pins.length === 0) room *= 0.9;
  }

  const turnEnd = branches.turnEnd(conversation, branches.at(conversation, done + 1) ?? anchor);
  const end = turnEnd.depth < anchor.depth ? turnEnd : anchor;
  const originals = await read(carried, done + 1, end.depth);
  const input = stubTrailingOutputs(originals, capacity);
  if (countItems(input) > capacity) return excerpt(query, await read(null, done + 1, end.depth), end);
  const stubbedOutputs = input.filter((item, index) => item !== originals[index]).length;
  return { input, originals, end, textOffset: 0, cuts: { stubbedOutputs } };
}

function stubTrailingOutputs(items: readonly Item[], capacity: number): Item[] {
  const stubbed = [...items];
  for (let index = items.length - 1; countItems(stubbed) > capacity; index--) {
    const item = items[index];
    if (item?.type !== 'function_call_output') break;
    const output = cutMiddle(item.output, Math.floor(capacity * STUB_SHARE));
    if (output !== item.output) stubbed[index] = { ...item, output };
  }
  return stubbed;
}

function plainText(item: Item): string {
  if (item.type === 'message') return item.role === 'developer' ? '' : `${item.role}: ${fullTextOf(item)}\n\n`;
  if (item.type === 'function_call') return `call to ${item.name}: ${item.arguments}\n\n`;
  return item.type === 'function_call_output' ? `tool output: ${item.output}\n\n` : '';
}

function excerpt({ carried, capacity }: PieceQuery, turn: Item[], end: Place): Piece {
  const before = carried?.items ?? [];
  const offset = carried?.textOffset ?? 0;
  const text = turn.map(plainText).join('');
  const room = Math.max(1, capacity - countItems(before) - countItem(note('excerpt', '')));
  let length = Math.ceil(room * 6);
  while (countText(text.slice(offset, offset + length)) > room) length = Math.floor(length * 0.9);
  const next = offset + Math.max(1, length);
  const isLast = next >= text.length;
  return {
    input: [...before, note('excerpt', text.slice(offset, next).toWellFormed())],
    originals: isLast ? [...before, ...turn] : before,
    end,
    textOffset: isLast ? 0 : next,
    cuts: { splitTurns: Number(isLast) },
  };
}
