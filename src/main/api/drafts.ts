import { type DraftFile, refuseFile } from '../../shared/attachments.ts';
import { PleatError } from '../../shared/errors.ts';
import { requireRoom } from '../chat/room.ts';
import { readFile } from '../files/read.ts';
import { countText } from '../history/tokens.ts';
import { type EngineRouter, type Parts, api } from './base.ts';

export function draftRoutes(parts: Parts): EngineRouter['drafts'] {
  const { store, clock } = parts;
  const routes = api.drafts;
  return {
    get: routes.get.handler(({ input }) => store.conversations.draft(input.conversation)),
    save: routes.save.handler(({ input }) => {
      store.conversations.saveDraft(input.conversation, input.text);
      return countText(input.text);
    }),
    describe: routes.describe.handler(({ input }) => ({
      files: store.draftFiles.list(input.conversation),
      textTokens: countText(store.conversations.draft(input.conversation)),
    })),
    attach: routes.attach.handler(async ({ input: { conversation, options, ...upload } }) => {
      const { part, contents, tokens, warning } = await readFile(upload);
      const add = (): DraftFile => {
        const others = store.draftFiles.list(conversation);
        const twin = others.find(({ id }) => id === part.id);
        if (twin) throw refuseFile(part.name, `It is in this message already, as “${twin.name}”.`);
        const chosen = conversation === null ? { id: '', ...options } : store.conversations.get(conversation);
        requireRoom(parts, chosen, [...others, { name: part.name, tokens }]);
        for (const [id, bytes] of contents) store.attachments.put(bytes, clock.now(), id);
        return store.draftFiles.add(conversation, part, tokens, warning);
      };
      return store.attachments.writeAhead(contents, () => store.write(add));
    }),
    detach: routes.detach.handler(({ input }) => store.draftFiles.remove(input.key)),
  };
}

export function attachmentRoutes({ store }: Parts): EngineRouter['attachments'] {
  return {
    read: api.attachments.read.handler(({ input }) => {
      const bytes = store.attachments.read(input.id);
      if (!bytes) throw new PleatError('not-found', 'That file is no longer stored.');
      return new Blob([bytes]);
    }),
  };
}
