import { setImmediate } from 'node:timers/promises';
import { PleatError } from '../../shared/errors.ts';
import { mapInSlices } from '../runtime/pace.ts';
import type { Place } from './branches.ts';
import { toRecord } from './entries.ts';
import type { Store } from './store.ts';

const BATCH_MS = 5;
const PAGE_ENTRIES = 25;

type Row = Record<string, unknown>;
/** The ids of the new entries, by those of their originals. */
type Copies = Map<number, number>;

/**
 * Copies the current branch as far as `end` into a new conversation, with the options, checkpoints and pins that go
 * with it. It works in short batches, and the copy is hidden until it is whole. Returns the copy's id.
 */
export async function forkBranch(store: Store, conversation: string, end: Place, now: number): Promise<string> {
  const { sql, branches, entries } = store;
  const id = crypto.randomUUID();
  const original = sql.get<Row>('SELECT * FROM conversation WHERE id = ?', conversation);
  // SQLite works this column out for itself.
  delete original?.shelf;
  const fresh = {
    head: null,
    is_replying: 0,
    is_starred: 0,
    is_archived: 0,
    is_unread: 0,
    waiting_for: null,
    failure: null,
    queue: '[]',
    source_id: null,
    source_title: null,
    reasoning_floor: 0,
  };
  sql.insertRow('conversation', {
    ...original,
    ...fresh,
    id,
    state: 'forking',
    needs_title: 0,
    created_at: now,
    updated_at: now,
  });

  const copies: Copies = new Map();
  let last: Place | undefined;
  try {
    while (last?.depth !== end.depth) {
      await setImmediate();
      if (!branches.find(conversation, end.id))
        throw new PleatError('conflict', 'The branch changed while it was being copied. Try again.');
      const deadline = performance.now() + BATCH_MS;
      store.write(() => {
        while (last?.depth !== end.depth && performance.now() < deadline) {
          const first = (last?.depth ?? -1) + 1;
          for (const entry of entries.range(conversation, first, Math.min(end.depth, first + PAGE_ENTRIES - 1))) {
            last = entries.insert(id, last, toRecord(entry));
            copies.set(entry.id, last.id);
          }
        }
      });
    }
    await copyCheckpoints(store, conversation, id, copies);
    store.write(() => {
      if (last) branches.moveHead(id, last.id);
      copyPinsAndFloor(store, conversation, id, copies);
      sql.run(`UPDATE conversation SET state = 'listed' WHERE id = ?`, id);
    });
  } catch (error) {
    discardUnfinishedForks(store, id);
    throw error;
  }
  return id;
}

async function copyCheckpoints({ checkpoints }: Store, from: string, to: string, copies: Copies): Promise<void> {
  const copied = new Map<number | null, number>();
  await mapInSlices(checkpoints.ids(from), (id) => {
    const checkpoint = checkpoints.get(id);
    const anchor = checkpoint && copies.get(checkpoint.anchor);
    if (anchor)
      copied.set(
        id,
        checkpoints.add(to, {
          ...checkpoint,
          anchor,
          previous: copied.get(checkpoint.previous) ?? null,
          edits: copied.get(checkpoint.edits ?? null) ?? null,
        }),
      );
  });
}

function copyPinsAndFloor({ conversations, pins }: Store, from: string, to: string, copies: Copies): void {
  for (const pin of pins.list(from)) {
    const entry = pin.entry === null ? null : copies.get(pin.entry);
    if (entry !== undefined) pins.add(to, { ...pin, entry });
  }
  const floor = conversations.reasoningFloor(from);
  conversations.setReasoningFloor(to, copies.get([...copies.keys()].findLast((old) => old <= floor) ?? 0) ?? 0);
}

/** Hands them to `purgeSome`: the one that failed, or at a launch, all. */
export function discardUnfinishedForks({ sql }: Store, id?: string): void {
  sql.run(`UPDATE conversation SET state = 'deleted' WHERE state = 'forking' AND id = coalesce(?, id)`, id ?? null);
}
