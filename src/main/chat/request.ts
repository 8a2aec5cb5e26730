import { hash } from 'node:crypto';
import type { Access } from '../accounts/accounts.ts';
import type { EffectiveRequest } from '../compaction/effective-request.ts';
import { type Context, itemsOf } from '../history/context.ts';
import type { Entry } from '../history/entries.ts';
import { type Request, buildRequest } from '../provider/request.ts';
import type { Store } from '../store/store.ts';

/** What a turn sends, and what the inspector shows. */
export function turnRequest(
  store: Store,
  { access, options }: EffectiveRequest<Access | null>,
  { checkpoint, parts }: Context<Entry>,
): Request {
  return buildRequest({
    kind: access?.credential.kind ?? 'api-key',
    options,
    input: store.attachments.toWire(itemsOf(parts)),
    purpose: 'turn',
    windowNumber: checkpoint?.windowNumber ?? 0,
  });
}

/** Names what a request up to that entry holds besides history. A change to any of it costs the prompt cache. */
export function preambleOf(
  store: Store,
  { conversation, options }: EffectiveRequest<Access | null>,
  entry = 0,
): string {
  const pins = store.pins.list(conversation).filter(({ after }) => after < entry);
  const tools = [!!options.searchesWeb, ...options.tools.map(({ name }) => name)];
  return hash('sha256', JSON.stringify([options.instructions, tools, pins.map(({ text }) => text)]), 'base64url');
}
