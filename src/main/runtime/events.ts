import { EventEmitter, on } from 'node:events';
import type { EngineEvent } from '../../shared/events.ts';

/** Reports what happened to every open window, in order. */
export class Events {
  readonly #emitter = new EventEmitter().setMaxListeners(0);

  publish(event: EngineEvent): void {
    this.#emitter.emit('event', event);
  }

  async *subscribe(signal?: AbortSignal): AsyncGenerator<EngineEvent> {
    const events = on(this.#emitter, 'event', { signal });
    try {
      yield { type: 'reset' };
      for await (const [event] of events) yield event as EngineEvent;
    } catch (error) {
      if (!signal?.aborted) throw error;
    } finally {
      await events.return?.();
    }
  }
}
