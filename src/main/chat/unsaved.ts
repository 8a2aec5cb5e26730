import { type Problem, toProblem } from '../../shared/errors.ts';
import { type Services, publishHistory } from '../services.ts';
import type { Reply } from './reply.ts';

const RETRY_MS = 2000;
const ADVICE = 'The reply is not saved yet. Pleat keeps trying while it is open.';

interface Ending {
  reply: Reply | undefined;
  save(): void;
}

/** Holds the endings of turns that the disk refused, and writes each once it can. */
export class Unsaved {
  readonly #services: Services;
  readonly #endings = new Map<string, Ending>();
  #callOff: (() => void) | undefined;

  constructor(services: Services) {
    this.#services = services;
  }

  hold(conversation: string, ending: Ending, error: unknown): void {
    const failure: Problem = toProblem(error);
    if (ending.reply?.hasOpenText) failure.message += ` ${ADVICE}`;
    this.#endings.set(conversation, ending);
    this.#services.store.conversations.unsaved.set(conversation, { isReplying: false, waitingFor: null, failure });
    this.#tryLater();
  }

  text(conversation: string, entry: number): string | undefined {
    return this.#endings.get(conversation)?.reply?.liveText(entry);
  }

  /** Throws while the disk still refuses. */
  save(conversation: string): void {
    const ending = this.#endings.get(conversation);
    if (!ending) return;
    ending.save();
    this.#endings.delete(conversation);
    this.#services.store.conversations.unsaved.delete(conversation);
    publishHistory(this.#services, conversation);
  }

  /** Tries them all now, and gives the conversations whose text the disk still refuses. */
  flush(): string[] {
    this.#saveAll();
    return [...this.#endings].flatMap(([conversation, { reply }]) => (reply?.hasOpenText ? [conversation] : []));
  }

  /** A last try, before the database is closed or replaced. */
  letGo(): void {
    this.#saveAll();
    this.#callOff?.();
    this.#callOff = undefined;
    this.#endings.clear();
    this.#services.store.conversations.unsaved.clear();
  }

  #tryLater(): void {
    this.#callOff ??= this.#services.clock.after(RETRY_MS, () => {
      this.#callOff = undefined;
      this.#saveAll();
    });
  }

  #saveAll(): void {
    for (const conversation of this.#endings.keys()) {
      try {
        this.save(conversation);
      } catch {
        this.#tryLater();
      }
    }
  }
}
