import { PleatError } from '../../shared/errors.ts';
import { MB, SERVER_LIMITS } from '../../shared/limits.ts';
import { isLoopback } from '../../shared/local-servers.ts';
import { type Clock, every } from '../runtime/clock.ts';
import { cutShort } from './errors.ts';

/** The SDK's timeout ends at the headers. This one also covers a stream that stalls after them. */
const SILENCE_LIMIT_MS = 10 * 60_000;
const TICK_MS = 5000;
/** Timers stand still while a computer sleeps, so a tick this late means that it slept. */
const SLEEP_MS = 30_000;
/** Sleep kills most connections without a word. One that survived has this long to show it. */
const WAKING_MS = 15_000;

export function tooMuch(what: string): PleatError {
  return new PleatError('invalid-result', `The server sent ${what}, which is Pleat's limit. Check the server.`);
}

/** Ends one request when its server falls silent or sends too much. The signal's reason says which. */
export class Watch {
  readonly #controller = new AbortController();
  readonly #silence = setTimeout(() => this.end(cutShort('The server was silent for ten minutes.')), SILENCE_LIMIT_MS);
  readonly #stopTicking: (() => void) | undefined;
  #wokeAt: number | undefined;
  #eventBytes = 0;

  constructor(clock: Clock, baseUrl: string) {
    // A server on this computer sleeps with it, and goes on afterwards.
    if (isLoopback(baseUrl)) return;
    let last = clock.now();
    this.#stopTicking = every(clock, TICK_MS, () => {
      const now = clock.now();
      if (now - last > SLEEP_MS) this.#wokeAt = now;
      last = now;
      if (now - (this.#wokeAt ?? now) >= WAKING_MS) this.end(cutShort('It was lost while the computer slept.'));
    });
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  end(reason?: PleatError): void {
    this.#controller.abort(reason);
  }

  noteEvent(): void {
    this.#silence.refresh();
    this.#eventBytes = 0;
  }

  /** The SDK would read a body of any size. One that is not streamed counts as one event. */
  measure(response: Response): Response {
    if (!response.body) return response;
    const { eventBytes, streamBytes, errorBytes } = SERVER_LIMITS;
    let bytes = 0;
    const meter = new TransformStream<Uint8Array, Uint8Array>({
      transform: (chunk, stream) => {
        this.#wokeAt = undefined;
        this.#eventBytes += chunk.length;
        bytes += chunk.length;
        // The status and the first words of an error say enough.
        if (!response.ok && bytes > errorBytes) return stream.terminate();
        if (this.#eventBytes > eventBytes) this.end(tooMuch(`over ${eventBytes / MB} MB in one piece`));
        if (bytes > streamBytes) this.end(tooMuch(`over ${streamBytes / MB} MB for one reply`));
        this.signal.throwIfAborted();
        stream.enqueue(chunk);
      },
    });
    return new Response(response.body.pipeThrough(meter), { status: response.status, headers: response.headers });
  }

  close(): void {
    clearTimeout(this.#silence);
    this.#stopTicking?.();
  }
}
