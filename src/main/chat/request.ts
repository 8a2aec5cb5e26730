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
