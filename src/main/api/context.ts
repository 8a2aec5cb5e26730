import type { Router } from '@orpc/server';
import type { contract } from '../../shared/contract.ts';
import { hasCode } from '../../shared/errors.ts';
import type { RequestQuery } from '../../shared/inspector.ts';
import { forecast, measure } from '../chat/inspector/forecast.ts';
import { type Inspection, bodyOf, effectiveOf, inspect } from '../chat/inspector/inspection.ts';
import { describeParts, textOfPart } from '../chat/inspector/parts.ts';
import { reportOn } from '../chat/inspector/report.ts';
import { listPins, pinEntry, saveNote } from '../chat/pins.ts';
import { findAccess, viewOf } from '../chat/resolve.ts';
import { planManualAnchor, rangeUpTo } from '../compaction/plan.ts';
import { type View, editSummary, restore, undo } from '../compaction/undo.ts';
import { type Parts, api } from './base.ts';

type Routes = Router<typeof contract, object>;

export function pinRoutes({ store, events }: Parts): Routes['pins'] {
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

export function checkpointRoutes(
  parts: Parts,
): Pick<Router<typeof contract.compaction, object>, 'plan' | 'undo' | 'restore' | 'editSummary'> {
  const { store, clock, events, jobs } = parts;
  const routes = api.compaction;
  const change = (conversation: string, write: (view: View) => void): void => {
    jobs.overrule(conversation, () => write(viewOf(parts, conversation)));
    events.publish({ type: 'history', conversation });
  };
  return {
    plan: routes.plan.handler(({ input: { conversation, upTo } }) => {
      const effective = effectiveOf(parts, conversation);
      try {
        return rangeUpTo(store, effective, planManualAnchor(store, effective, { upTo, isFresh: false }));
      } catch (error) {
        if (hasCode(error, 'nothing-to-compact', 'not-found')) return null;
        throw error;
      }
    }),
    undo: routes.undo.handler(({ input }) => change(input.conversation, (view) => undo(store, view, input.checkpoint))),
    restore: routes.restore.handler(({ input }) =>
      change(input.conversation, (view) => restore(store, view, input.checkpoint)),
    ),
    editSummary: routes.editSummary.handler(({ input }) =>
      change(input.conversation, (view) => editSummary(store, view, input.checkpoint, input.text, clock.now())),
    ),
  };
}

export function inspectorRoutes(parts: Parts): Routes['inspector'] {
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
