import { parseSources } from '../../shared/recall.ts';
import type { EntryKind } from '../history/entries.ts';
import type { EntryItem, ToolOutput } from '../history/items.ts';
import { fileIdsOf } from '../history/items.ts';
import type { Place } from './branches.ts';
import { markStale } from './full-text.ts';
import type { Store } from './store.ts';

/** A deleted entry keeps its place in the tree, and its name in exports, so that importing again does not bring it back. */
const TOMBSTONE: EntryItem = { type: 'foreign', label: 'Deleted', text: '', author: null };
const REDACTED = 'This result quoted a message that the user has since deleted.';

type Row = Record<string, unknown>;
type EntryRow = Row & { id: number; kind: EntryKind; segment: number; depth: number; tokens: number; item: string };

/** A turn, with every version of its reply, and all that was made from it. The rows hold all that an undo puts back. */
export interface Deletion {
  entries: EntryRow[];
  recallResults: EntryRow[];
  pins: Row[];
  checkpoints: { id: number; state: string }[];
  /**
   * The id of a hidden conversation, as if just deleted, to which the checkpoints, files and indexed words go. They
   * are slow to erase, so they are purged with it: when undo lapses, or at the launch after a crash.
   */
  holder: string;
}

const itemOf = (row: EntryRow): EntryItem => JSON.parse(row.item) as EntryItem;

export function planDeletion(store: Store, conversation: string, start: Place): Deletion {
  const { sql } = store;
  const entries = turnEntries(store, conversation, start);
  const ids = new Set(entries.map(({ id }) => id));
  const isBelow = descentFrom(store, conversation, start.id);

  // A result names an entry by number, which another version of the reply may give to another entry.
  const quotesIt = (row: EntryRow): boolean =>
    !!parseSources((itemOf(row) as ToolOutput).output)?.some(({ entry }) =>
      entries.some(({ id, depth }) => depth + 1 === entry && descentFrom(store, conversation, id)(row)),
    );
  const recallResults = sql
    .all<EntryRow>(
      `SELECT entry.* FROM segment CROSS JOIN entry INDEXED BY entry_output ON entry.segment = segment.id
       WHERE conversation = ? AND kind = 'output' AND entry.id > ?`,
      conversation,
      start.id,
    )
    .filter((row) => isBelow(row) && !ids.has(row.id) && quotesIt(row));

  const checkpoints = checkpointsBelow(store, conversation, start, isBelow);
  const pins = sql
    .all<Row & { entry: number }>('SELECT * FROM pin WHERE conversation = ?', conversation)
    .filter(({ entry }) => ids.has(entry));
  return { entries, recallResults, checkpoints, pins, holder: crypto.randomUUID() };
}

/** Each checkpoint is made from the one before, so all that follow hold the text. A fresh start holds nothing. */
function checkpointsBelow(
  store: Store,
  conversation: string,
  start: Place,
  isBelow = descentFrom(store, conversation, start.id),
): Deletion['checkpoints'] {
  return store.sql
    .all<Deletion['checkpoints'][number] & { segment: number; depth: number }>(
      `SELECT id, state, segment, depth FROM checkpoint WHERE conversation = ? AND depth >= ? AND strategy != 'fresh'`,
      conversation,
      start.depth,
    )
    .filter(isBelow);
}

/** Tests whether a place is the entry's or descends from it. */
function descentFrom(
  { branches }: Store,
  conversation: string,
  entry: number,
): (place: Pick<Place, 'segment' | 'depth'>) => boolean {
  const below = branches.segmentsBelow(conversation, entry);
  return ({ segment, depth }) => depth >= (below.get(segment) ?? Infinity);
}

/** The first entry, and all that descends from it short of another message of the user's. */
function turnEntries({ sql }: Store, conversation: string, start: Place): EntryRow[] {
  return sql.all(
    `WITH RECURSIVE turn (id, segment, depth) AS (
       SELECT id, segment, depth FROM entry WHERE id = @start
       UNION ALL SELECT entry.id, entry.segment, entry.depth FROM turn
         CROSS JOIN entry ON entry.segment = turn.segment AND entry.depth = turn.depth + 1 WHERE kind <> 'user'
       UNION ALL SELECT entry.id, entry.segment, entry.depth FROM turn
         CROSS JOIN segment ON conversation = @conversation AND segment.parent = turn.id
         CROSS JOIN entry ON entry.segment = segment.id AND entry.depth = first_depth WHERE kind <> 'user')
     SELECT id, entry.segment, entry.depth, kind, status, tokens, bytes, identity, call_id, item
     FROM turn CROSS JOIN entry USING (id) WHERE status <> 'deleted' ORDER BY id`,
    { conversation, start: start.id },
  );
}

export function hasDeletedUpTo({ sql }: Store, conversation: string, depth: number): boolean {
  return !!sql.value('SELECT 1 FROM deleted_entry WHERE conversation = ? AND depth <= ?', conversation, depth);
}

/** Takes the text out of the conversation. Until undo lapses it lives on in the deletion, and with the holder. */
export function applyDeletion(store: Store, conversation: string, deletion: Deletion): void {
  const { sql, branches, conversations } = store;
  store.write(() => {
    const { holder } = deletion;
    const ids = JSON.stringify(deletion.entries.map(({ id }) => id));
    sql.run(`INSERT INTO conversation (id, state, created_at, updated_at) VALUES (?, 'undoable', 0, 0)`, holder);
    for (const row of deletion.entries) markStale(sql, holder, row.id, itemOf(row));
    sql.run(
      `INSERT INTO deleted_entry SELECT entry.id, ?, entry.segment, entry.depth, entry.tokens,
         entry.total_messages - coalesce(above.total_messages, 0)
       FROM json_each(?) CROSS JOIN entry ON entry.id = value LEFT JOIN entry above ON above.id = entry.parent`,
      conversation,
      ids,
    );
    sql.run(
      `UPDATE entry SET kind = 'foreign', status = 'deleted', tokens = 0, bytes = 0, identity = NULL, call_id = NULL, item = ?
       WHERE id IN (SELECT value FROM json_each(?))`,
      JSON.stringify(TOMBSTONE),
      ids,
    );
    for (const row of deletion.recallResults) {
      sql.run('UPDATE entry SET item = ? WHERE id = ?', JSON.stringify({ ...itemOf(row), output: REDACTED }), row.id);
    }
    handOver(store, deletion.checkpoints, holder);
    for (const { id } of deletion.pins) sql.run('DELETE FROM pin WHERE id = ?', id);
    releaseAttachments(store, conversation, deletion);
    // Later reasoning may hold the text where nobody can read it.
    conversations.setReasoningFloor(conversation, branches.newestLeaf(conversation, deletion.entries[0]?.id ?? 0));
    conversations.raiseRevision(conversation);
  });
}

/** Ids are of one length, so SQLite changes them in place and leaves the pages of the items unwritten. */
function handOver({ sql }: Store, checkpoints: Deletion['checkpoints'], conversation: string): void {
  for (const { id } of checkpoints) sql.run('UPDATE checkpoint SET conversation = ? WHERE id = ?', conversation, id);
}

function releaseAttachments({ sql }: Store, conversation: string, { entries, holder }: Deletion): void {
  for (const id of new Set(entries.flatMap((row) => fileIdsOf(itemOf(row))))) {
    const isStillUsed = sql.value(
      `SELECT 1 FROM segment CROSS JOIN entry INDEXED BY entry_with_files ON entry.segment = segment.id
       WHERE conversation = ? AND instr(item, '"type":"attachment"') AND instr(item, ?)`,
      conversation,
      id,
    );
    if (!isStillUsed)
      sql.run(
        'UPDATE attachment_use SET conversation = ? WHERE conversation = ? AND attachment = ?',
        holder,
        conversation,
        id,
      );
  }
}

export function undoDeletion(store: Store, conversation: string, deletion: Deletion): void {
  const { sql } = store;
  store.write(() => {
    // What was compacted meanwhile never saw the turn, and would leave it out in silence.
    const start = store.branches.place(deletion.entries[0]?.id ?? null);
    if (start) handOver(store, checkpointsBelow(store, conversation, start), deletion.holder);
    handOver(store, deletion.checkpoints, conversation);
    sql.run('DELETE FROM stale_text WHERE conversation = ?', deletion.holder);
    for (const row of deletion.pins) sql.insertRow('pin', row);
    for (const row of [...deletion.entries, ...deletion.recallResults]) {
      sql.run(
        `UPDATE entry SET kind = @kind, status = @status, tokens = @tokens, bytes = @bytes, identity = @identity,
           call_id = @call_id, item = @item WHERE id = @id`,
        row,
      );
      sql.run('DELETE FROM deleted_entry WHERE entry = ?', row.id);
      store.attachments.markUsed(conversation, itemOf(row));
    }
    store.conversations.raiseRevision(conversation);
  });
}
