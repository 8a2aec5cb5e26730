import { PleatError } from '../../../shared/errors.ts';
import type { RequestQuery } from '../../../shared/inspector.ts';
import type { Access } from '../../accounts/accounts.ts';
import type { EffectiveRequest } from '../../compaction/effective-request.ts';
import { planManualAnchor } from '../../compaction/plan.ts';
import { type Context, buildContext } from '../../history/context.ts';
import type { Entry, EntryHead } from '../../history/entries.ts';
import { inputMessage } from '../../history/items.ts';
import { countBytes, countItem } from '../../history/tokens.ts';
import type { Services } from '../../services.ts';
import { readCircumstances, readContext } from '../../store/context.ts';
import { turnRequest } from '../request.ts';
import { findAccess, resolveWith } from '../resolve.ts';

/** A history of more windows than this is listed only from the end, since it will never be sent as it is. */
const LISTED_WINDOWS = 1.5;

/** The next request, laid out from entries' heads alone. */
export interface Inspection extends Context {
  services: Services;
  effective: EffectiveRequest<Access | null>;
  draft: Entry | undefined;
  unlistedTokens: number;
}

/** Hands `read` the request that the query asks about. A fresh start is really made, and then rolled back. */
export function inspect<T>(services: Services, query: RequestQuery, read: (inspection: Inspection) => T): T {
  const { store, clock } = services;
  const { conversation, fresh } = query;
  if (!fresh) return read(layOut(services, query));
  return store.sql.rehearse(() => {
    const anchor = planManualAnchor(store, effectiveOf(services, conversation), { isFresh: true });
    store.conversations.update(conversation, fresh);
    store.checkpoints.add(conversation, { ...FRESH, items: [], anchor: anchor.id, createdAt: clock.now() });
    return read(layOut(services, query));
  });
}

const FRESH = {
  strategy: 'fresh',
  state: 'applied',
  previous: null,
  windowNumber: 1,
  identity: null,
  madeBy: null,
  inputHash: '',
  model: '',
  isMidTurn: false,
  textOffset: 0,
  tokensBefore: 0,
  tokensAfter: 0,
  cuts: {},
} as const;

/** Unlike a turn, a look needs no account and binds the conversation to none. */
export function effectiveOf(services: Services, id: string): EffectiveRequest<Access | null> {
  const conversation = services.store.conversations.get(id);
  return resolveWith(services, conversation, findAccess(services, conversation.account));
}

function layOut(services: Services, { conversation, draft: text }: RequestQuery): Inspection {
  const { store, clock } = services;
  const { branches } = store;
  const effective = effectiveOf(services, conversation);
  const identity = effective.access?.identity ?? null;
  const checkpoint = store.checkpoints.deepest(conversation, identity);
  const floor = checkpoint?.depth ?? -1;

  const { window, compaction, options } = effective;
  const listed = LISTED_WINDOWS * (compaction.auto === false ? Math.max(window, options.model.window) : window);
  const total = branches.head(conversation)?.totalTokens ?? 0;
  const lastUnlisted = Math.max(floor, branches.deepestWithin(conversation, total - listed));
  const unlistedTokens = branches.totalAt(conversation, lastUnlisted) - branches.totalAt(conversation, floor);

  const now = clock.now();
  const draft = text?.trim() ? draftEntry(text, now) : undefined;
  const entries: EntryHead[] = store.entries.heads(conversation, lastUnlisted + 1).concat(draft ?? []);
  const context = buildContext({ ...readCircumstances(store, { ...effective, identity }), checkpoint, entries, now });
  return { ...context, services, effective, draft, unlistedTokens };
}

function draftEntry(text: string, createdAt: number): Entry {
  const item = inputMessage('user', text.toWellFormed());
  const last = Number.MAX_SAFE_INTEGER;
  const size = { tokens: countItem(item), bytes: countBytes(item) };
  const unbound = { identity: null, callId: null, model: null };
  return { ...size, ...unbound, id: last, depth: last, kind: 'user', status: 'done', createdAt, item };
}

/** The body that a turn would send, by the turn's own code. */
export function bodyOf({ services: { store, clock }, effective, draft, unlistedTokens }: Inspection): string {
  if (unlistedTokens > 0)
    throw new PleatError(
      'overflow',
      'This conversation is too far over the window to be one request. Compact it first.',
    );
  const identity = effective.access?.identity ?? null;
  const context = readContext(store, { ...effective, identity }, clock.now(), draft);
  return JSON.stringify(turnRequest(store, effective, context).body, null, 2);
}
