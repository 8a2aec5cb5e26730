import { setImmediate as nextTask } from 'node:timers/promises';
import { PleatError } from '../../shared/errors.ts';
import { MAX_TEXT_LENGTH } from '../../shared/limits.ts';
import { findAccess } from '../chat/resolve.ts';
import { fetchImage } from '../files/remote-image.ts';
import { publishConversation } from '../services.ts';
import { readOutline } from '../store/outline.ts';
import { citedEntryId } from '../store/recall.ts';
import { readPage } from '../store/transcript.ts';
import { exportText } from '../transfer/export-file.ts';
import { type EngineRouter, type Parts, api } from './base.ts';
import { compactedDepth } from './search.ts';

export function transcriptRoutes(parts: Parts): EngineRouter['transcript'] {
  const { store, chat } = parts;
  return {
    page: api.transcript.page.handler(({ input }) => {
      const { id, account, transcriptMode } = store.conversations.get(input.conversation);
      const page = readPage(store, {
        ...input,
        mode: transcriptMode,
        identity: findAccess(parts, account)?.identity ?? null,
      });
      for (const row of page.rows) {
        if (row.kind === 'checkpoint') continue;
        const unsaved = chat.unsaved.text(id, row.id);
        row.text = chat.liveText(id, row.id) ?? unsaved ?? row.text;
        if (unsaved !== undefined) row.status = 'unsaved';
      }
      parts.approvals.mark(id, page.rows);
      return page;
    }),
    showVersion: api.transcript.showVersion.handler(({ input }) =>
      chat.showVersion(input.conversation, input.entry, input.index),
    ),
    reveal: api.transcript.reveal.handler(({ input: { conversation, entry } }) => {
      const { transcriptMode } = store.conversations.get(conversation);
      if (!store.branches.find(conversation, entry)) chat.showBranchOf(conversation, entry);
      const { depth } = store.branches.get(conversation, entry);
      if (transcriptMode === 'placeholder' && depth <= compactedDepth(parts, conversation)) {
        store.conversations.update(conversation, { transcriptMode: 'expanded' });
        publishConversation(parts, conversation);
      }
      return { depth };
    }),
    cited: api.transcript.cited.handler(({ input }) => citedEntryId(store, input.conversation, input.number)),
  };
}

export function readingRoutes({ store, fetch }: Parts): EngineRouter['reading'] {
  return {
    outline: api.reading.outline.handler(({ input }) => readOutline(store, input)),
    image: api.reading.image.handler(({ input }) => fetchImage(fetch, input.url)),
    markdown: api.reading.markdown.handler(async ({ input }) => {
      let markdown = '';
      for (const chunk of exportText(store, input.conversation, 'markdown')) {
        markdown += chunk;
        if (markdown.length > MAX_TEXT_LENGTH) {
          throw new PleatError(
            'invalid-input',
            'This conversation is too long to copy. Export it as Markdown instead.',
          );
        }
        await nextTask();
      }
      return markdown;
    }),
  };
}
