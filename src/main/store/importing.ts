import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { ConversationChanges } from './conversations.ts';
import { tryLock } from './lock.ts';
import type { Store } from './store.ts';

/** A listed conversation that an export also holds. */
export interface Known {
  id: string;
  title: string;
  /** The title as last imported. If the title differs, the user renamed it. */
  sourceTitle: string | null;
  updatedAt: number;
  isReplying: number;
  headSource: string | null;
  isHeadImported: number;
}

/** What was said in Pleat has no source. Pleat's own JSON names it like this. */
export const sourceOf = (table: string): string =>
  `coalesce(${table}.source_id, ${table}.created_at || '-' || ${table}.id)`;

/** It holds the import lock, and the scratch files of the import that has it. */
export const importFolder = (dataFolder: string): string => join(dataFolder, 'import');

/** One import runs at a time, so whoever has this lock knows that any hidden conversation is a leftover. */
export function tryImportLock(dataFolder: string): (() => void) | null {
  mkdirSync(importFolder(dataFolder), { recursive: true, mode: 0o700 });
  return tryLock(importFolder(dataFolder));
}

export function findKnown({ sql }: Store, source: string): Known | undefined {
  return sql.get(
    `SELECT c.id, title, source_title AS sourceTitle, updated_at AS updatedAt, is_replying AS isReplying,
       ${sourceOf('entry')} AS headSource, entry.source_id IS NOT NULL AS isHeadImported
     FROM conversation c LEFT JOIN entry ON entry.id = head WHERE (c.source_id = ? OR c.id = ?) AND +state = 'listed'`,
    source,
    /^pleat:(.*)/.exec(source)?.[1] ?? null,
  );
}

/** The ids of its entries and of its checkpoints, by source. */
export function readSources(
  { sql }: Store,
  conversation: string,
): Record<'entries' | 'checkpoints', Map<string, number>> {
  const read = (query: string): Map<string, number> =>
    new Map(sql.prepare(query).raw().all(conversation) as [string, number][]);
  return {
    entries: read(
      `SELECT ${sourceOf('entry')}, entry.id FROM segment JOIN entry ON entry.segment = segment.id WHERE conversation = ?`,
    ),
    checkpoints: read(`SELECT ${sourceOf('checkpoint')}, id FROM checkpoint WHERE conversation = ?`),
  };
}

export function createHidden({ sql }: Store, id: string, source: string | null, createdAt: number): string {
  sql.run(
    `INSERT INTO conversation (id, state, source_id, needs_title, created_at, updated_at) VALUES (?, 'importing', ?, 0, ?, ?)`,
    id,
    source,
    createdAt,
    createdAt,
  );
  return id;
}

export function publish(store: Store, id: string, sourceTitle: string | null, changes: ConversationChanges): void {
  store.conversations.update(id, changes);
  store.sql.run(
    `UPDATE conversation SET state = 'listed', source_title = ?, history_revision = history_revision + 1 WHERE id = ?`,
    sourceTitle,
    id,
  );
}

export function setCheckpointSource({ sql }: Store, checkpoint: number, source: string): void {
  sql.run('UPDATE checkpoint SET source_id = ? WHERE id = ?', source, checkpoint);
}

/** Lets go of the attachments that other conversations use. Purging the holder then takes only the rest. */
export function releaseHolder({ sql }: Store, holder: string): void {
  sql.run(
    `DELETE FROM attachment_use AS held WHERE conversation = @holder
       AND EXISTS (SELECT 1 FROM attachment_use WHERE attachment = held.attachment AND conversation <> @holder)`,
    { holder },
  );
}

/** Hands every hidden conversation to `purgeSome`. The caller has the import lock. */
export function discardHidden({ sql }: Store): void {
  sql.run(`UPDATE conversation SET state = 'deleted' WHERE state = 'importing'`);
}

/** After a crash. What an import in another process is still writing stays. */
export function discardAbandoned(store: Store, dataFolder: string): void {
  if (!store.sql.value(`SELECT 1 FROM conversation WHERE state = 'importing'`)) return;
  const unlock = tryImportLock(dataFolder);
  try {
    if (unlock) discardHidden(store);
  } finally {
    unlock?.();
  }
}
