import type { RequestQuery } from '../../shared/inspector.ts';
import { forecast, measure } from '../chat/inspector/forecast.ts';
import { type Inspection, bodyOf, inspect } from '../chat/inspector/inspection.ts';
import { describeParts, textOfPart } from '../chat/inspector/parts.ts';
import { reportOn } from '../chat/inspector/report.ts';
import { listPins, pinEntry, saveNote } from '../chat/pins.ts';
import { findAccess, viewOf } from '../chat/resolve.ts';
import { type EngineRouter, type Parts, api } from './base.ts';

export function pinRoutes({ store, events }: Parts): EngineRouter['pins'] {
  const change = (conversation: string, write: () => void): void => {
    store.conversations.get(conversation);
    write();
    events.publish({ type: 'history', conversation });
  };
  return {
    list: api.pins.list.handler(({ input }) => listPins(store, input.conversation)),
    add: api.pins.add.handler(({ input: { conversation, entry } }) =>
      change(conversation, () => pinEntry(store, conversation, entry)),
    ),
    saveNote: api.pins.saveNote.handler(({ input: { conversation, text, pin } }) =>
      change(conversation, () => saveNote(store, conversation, text, pin)),
    ),
    remove: api.pins.remove.handler(({ input: { conversation, pin } }) =>
      change(conversation, () => store.pins.remove(conversation, pin)),
    ),
  };
}

export function inspectorRoutes(parts: Parts): EngineRouter['inspector'] {
  const { store, models } = parts;
  const routes = api.inspector;
  // A turn, too, first learns which models its account has.
  const look = async <T>(query: RequestQuery, read: (inspection: Inspection) => T): Promise<T> => {
    const access = findAccess(parts, store.conversations.get(query.conversation).account);
    if (access) await models.discover(access);
    return inspect(parts, query, read);
  };
  return {
    request: routes.request.handler(({ input }) => look(input, forecast)),
    parts: routes.parts.handler(({ input }) =>
      look(input, (inspection) => describeParts(inspection, input.first, input.limit, measure(inspection).scale)),
    ),
    text: routes.text.handler(({ input }) => look(input, (inspection) => textOfPart(inspection, input.index))),
    body: routes.body.handler(({ input }) => look(input, bodyOf)),
    checkpoints: routes.checkpoints.handler(({ input: { conversation } }) =>
      store.checkpoints.rows(conversation, 0, Number.MAX_SAFE_INTEGER, viewOf(parts, conversation).identity).reverse(),
    ),
    checkpoint: routes.checkpoint.handler(({ input }) =>
      reportOn(store, viewOf(parts, input.conversation), input.checkpoint),
    ),
  };
}
