import type { Clock } from '../runtime/clock.ts';
import type { Store } from '../store/store.ts';

/** A local server may be started again with tools turned on, and asking costs nothing. */
const REMEMBERED_MS = 24 * 60 * 60 * 1000;

interface Memory {
  store: Store;
  clock: Clock;
}

const keyOf = (identity: string | null, model: string): string => `no-tools:${identity}:${model}`;

export function refusesTools({ store, clock }: Memory, identity: string | null, model: string): boolean {
  return clock.now() - (store.meta.get<number>(keyOf(identity, model)) ?? -Infinity) < REMEMBERED_MS;
}

export function noteToolsRefused({ store, clock }: Memory, identity: string, model: string): void {
  store.meta.set(keyOf(identity, model), clock.now());
}
