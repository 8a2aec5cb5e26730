import { join } from 'node:path';
import { exportJson } from '../../src/main/transfer/export-json.ts';
import type { Rig } from '../engine/rig.ts';

/** The files of one format, which is numbered by the last migration that it has run. */
export const databaseOf = (format: number) => join(import.meta.dirname, `${format}.db`);
export const dumpOf = (format: number) => join(import.meta.dirname, `${format}.json`);

/** Everything that was stored, as the app reads it. It names no table, so it outlasts any migration. */
export async function dump({ api, store }: Rig) {
  const conversations = [];
  for (const { id: conversation, messages } of store.conversations.overview()) {
    const { version: _ofExport, ...exported } = JSON.parse([...exportJson(store, conversation, false)].join(''));
    conversations.push({
      conversation,
      messages,
      exported,
      transcript: (await api.transcript.page({ conversation, limit: 500 })).rows.map(({ kind, id }) => `${kind} ${id}`),
      draft: await api.drafts.get({ conversation }),
      draftFiles: (await api.drafts.describe({ conversation })).files,
      spend: await api.models.spend({ conversation }),
      attempts: await api.analytics.attempts({ conversation, limit: 500 }),
    });
  }
  const accounts = (await api.accounts.list()).accounts.map(({ id, kind }) => ({ id, kind }));
  return JSON.parse(JSON.stringify({ accounts, conversations }));
}
