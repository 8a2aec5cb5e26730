import { setImmediate as nextTask } from 'node:timers/promises';
import { PleatError } from '../../shared/errors.ts';
import { MAX_TEXT_LENGTH } from '../../shared/limits.ts';
import { fetchImage } from '../remote-image.ts';
import { readOutline } from '../store/outline.ts';
import { exportText } from '../transfer/export-file.ts';
import { api, type Parts } from './base.ts';
import type { EngineRouter } from './router.ts';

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
