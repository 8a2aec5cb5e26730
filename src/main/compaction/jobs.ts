import type { Job, JobState } from '../../shared/compaction.ts';
import { PleatError, hasCode, toProblem } from '../../shared/errors.ts';
import { every } from '../clock.ts';
import { fingerprint, itemsOf } from '../history/context.ts';
import type { Item } from '../history/items.ts';
import { retainUserMessages } from '../history/retention.ts';
import { countItems, sumTokens } from '../history/tokens.ts';
import { type Purpose, buildRequest } from '../provider/request.ts';
import { Budget, withRetries } from '../provider/retries.ts';
import type { Services } from '../services.ts';
import type { Place } from '../store/branches.ts';
import { readContext, readOutline } from '../store/context.ts';
import { type EffectiveRequest, recordUsage } from './effective-request.ts';
import { readMeter } from './meter.ts';
import { planManualAnchor } from './plan.ts';
import { type Route, chooseRoute } from './route.ts';
import { v1, v2 } from './strategies/native.ts';

const HEARTBEAT_MS = 1000;

interface Slot {
  job: Job;
  startedAt: number;
  controller: AbortController;
  ended: Promise<void>;
}

/** The compactions under way, one to a conversation, and the last outcome of each. */
export class Jobs {
  readonly #services: Services;
  readonly #slots = new Map<string, Slot>();

  constructor(services: Services) {
    this.#services = services;
  }

  list(): Job[] {
    return [...this.#slots.values()].map((slot) => slot.job);
  }

  start(effective: EffectiveRequest, upTo?: number): Job {
    const { store, clock } = this.#services;
    const { conversation } = effective;
    if (this.#slots.get(conversation)?.job.status === 'running') {
      throw new PleatError('busy', 'This conversation is already being compacted.');
    }
    const anchor = planManualAnchor(store, effective, upTo);
    const route = chooseRoute(this.#services, effective);
    this.dismiss(conversation);
    const { title } = store.conversations.get(conversation);
    const job: Job = {
      id: crypto.randomUUID(),
      conversation,
      title,
      strategy: route.strategy,
      elapsedMs: 0,
      status: 'running',
      phase: 'preparing',
    };
    const slot: Slot = { job, startedAt: clock.now(), controller: new AbortController(), ended: Promise.resolve() };
    this.#slots.set(conversation, slot);
    const stopHeartbeat = every(clock, HEARTBEAT_MS, () => this.#publish(slot, slot.job));
    this.#publish(slot, job);
    slot.ended = this.#run(slot, effective, route, anchor)
      .catch((error: unknown) => {
        if (slot.controller.signal.aborted) return;
        const canApplyAnyway = hasCode(error, 'conflict') && !!this.#keptResult(effective);
        this.#publish(slot, { status: 'failed', problem: toProblem(error), canApplyAnyway });
      })
      .finally(stopHeartbeat);
    return job;
  }

  cancel(conversation: string): void {
    const slot = this.#slots.get(conversation);
    if (slot?.job.status !== 'running') return;
    slot.controller.abort();
    this.#publish(slot, { status: 'cancelled' });
  }

  applyAnyway(effective: EffectiveRequest): void {
    const { store } = this.#services;
    const slot = this.#slots.get(effective.conversation);
    if (slot?.job.status !== 'failed') throw new PleatError('not-found', 'There is no result waiting to be applied.');
    this.#commit(slot, effective, () => {
      const kept = this.#keptResult(effective);
      if (!kept) throw new PleatError('conflict', 'The compacted messages have changed since. Compact again.');
      store.checkpoints.setState(effective.conversation, kept, 'applied');
    });
  }

  dismiss(conversation: string): void {
    const job = this.#slots.get(conversation)?.job;
    if (!job || job.status === 'running') return;
    this.#slots.delete(conversation);
    this.#services.events.publish({ type: 'job-dismissed', job: job.id });
  }

  async close(): Promise<void> {
    for (const conversation of this.#slots.keys()) this.cancel(conversation);
    await Promise.all([...this.#slots.values()].map((slot) => slot.ended));
  }

  async #run(slot: Slot, effective: EffectiveRequest, { strategy, via }: Route, anchor: Place): Promise<void> {
    const { store, clock, provider } = this.#services;
    const { conversation } = effective;
    const { signal } = slot.controller;
    const revision = store.conversations.revision(conversation);
    const own = readOutline(store, { conversation, identity: effective.access.identity, upTo: anchor.depth });
    const input = itemsOf(
      readContext(store, { conversation, identity: via.access.identity, upTo: anchor.depth }).parts,
    );
    const windowNumber = own.checkpoint?.windowNumber ?? 0;
    const budget = new Budget();
    const send = async (purpose: Purpose, input: readonly Item[]): Promise<Item[]> => {
      const { credential } = via.access;
      const request = buildRequest({ kind: credential.kind, options: via.options, input, purpose, windowNumber });
      const { items, usage } = await withRetries(
        () => {
          this.#publish(slot, { status: 'running', phase: 'requesting' });
          return purpose === 'v1'
            ? provider.compact(credential, request, signal)
            : provider.stream(credential, request, signal);
        },
        { clock, signal, budget, onRetry: () => this.#publish(slot, { status: 'running', phase: 'retrying' }) },
      );
      recordUsage(this.#services, via, usage, { purpose: 'compaction' });
      return items;
    };
    const items = await { v1, v2 }[strategy]({
      input,
      send,
      retain: (tokens) => retainUserMessages(input, Math.min(tokens, effective.window / 4)),
    });
    signal.throwIfAborted();
    const id = store.checkpoints.add(conversation, {
      anchor: anchor.id,
      previous: own.checkpoint?.id ?? null,
      windowNumber: windowNumber + 1,
      identity: effective.access.identity,
      inputHash: fingerprint(own),
      state: 'prepared',
      strategy,
      model: via.options.model.id,
      tokensBefore: sumTokens(own.parts),
      tokensAfter: countItems(items),
      createdAt: clock.now(),
      items,
    });
    this.#commit(slot, effective, () => {
      signal.throwIfAborted();
      if (store.conversations.revision(conversation) !== revision) {
        throw new PleatError(
          'conflict',
          'The conversation changed while it was being compacted, so it was left as it is.',
        );
      }
      store.checkpoints.setState(conversation, id, 'applied');
    });
  }

  #keptResult({ conversation, access: { identity } }: EffectiveRequest): number | undefined {
    const { store } = this.#services;
    const kept = store.checkpoints.deepest(conversation, identity, 'prepared');
    return kept && kept.inputHash === fingerprint(readOutline(store, { conversation, identity, upTo: kept.depth }))
      ? kept.id
      : undefined;
  }

  #commit(slot: Slot, effective: EffectiveRequest, apply: () => void): void {
    const tokensBefore = readMeter(this.#services, effective).total;
    this.#services.store.write(apply);
    this.#services.events.publish({ type: 'history', conversation: effective.conversation });
    this.#publish(slot, { status: 'done', tokensBefore, tokensAfter: readMeter(this.#services, effective).total });
  }

  #publish(slot: Slot, state: JobState): void {
    const { id, conversation, title, strategy } = slot.job;
    slot.job = { ...state, id, conversation, title, strategy, elapsedMs: this.#services.clock.now() - slot.startedAt };
    this.#services.events.publish({ type: 'job', job: slot.job });
  }
}
