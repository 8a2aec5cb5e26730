import { PleatError } from '../../../shared/errors.ts';
import type { Item } from '../../history/items.ts';
import { isNote } from '../../history/notes.ts';
import type { StrategyInput } from './strategy.ts';

const RETAINED_TOKENS = 64_000;

function wrongCount(count: number): PleatError {
  const sent = count === 0 ? 'no compaction item' : `${count} compaction items instead of one`;
  return new PleatError('invalid-result', `The server returned ${sent}, so nothing was changed.`);
}

const compactionItems = (output: Item[]): Item[] => output.filter((item) => item.type === 'compaction');

/** The server chooses what to keep. */
export async function v1({ input, send }: StrategyInput): Promise<Item[]> {
  const output = await send('v1', input);
  if (compactionItems(output).length === 0) throw wrongCount(0);
  const isPaired = (callId: string): boolean =>
    output.filter((item) => 'call_id' in item && item.call_id === callId).length === 2;
  // The initial context is supplied anew in each window, and kept reasoning may have lost its partner.
  return output.filter((item) => {
    if (item.type === 'message') return item.role !== 'developer' && !isNote(item, 'pin');
    return 'call_id' in item ? isPaired(item.call_id) : item.type === 'compaction';
  });
}

/** The client chooses what to keep. Output other than the one item is ignored. */
export async function v2({ input, send, retain }: StrategyInput): Promise<Item[]> {
  const items = compactionItems(await send('v2', input));
  if (items.length !== 1) throw wrongCount(items.length);
  return [...retain(RETAINED_TOKENS), ...items];
}

/** The server compacts on the way to a reply, which is dropped. */
export async function inStream({ input, send, retain }: StrategyInput): Promise<Item[]> {
  const item = compactionItems(await send('in-stream', input)).at(-1);
  if (!item) throw wrongCount(0);
  return [...retain(RETAINED_TOKENS), item];
}
