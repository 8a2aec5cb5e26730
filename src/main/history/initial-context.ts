import type { Checkpoint } from './checkpoints.ts';
import type { EntryHead } from './entries.ts';
import { type InputMessage, type Item, fullTextOf, inputMessage } from './items.ts';
import { note } from './notes.ts';

export interface Pin {
  id: number;
  /** The pinned message. Null for a note. */
  entry: number | null;
  author: 'user' | 'assistant' | 'note';
  text: string;
  /** The head when it was pinned. It is sent after that, which leaves the cached prefix alone. */
  after: number;
}

export interface Supplied {
  source: 'initial' | 'pin';
  item: InputMessage;
}

const PIN_LABELS = { user: 'A message of the user', assistant: 'A reply of yours', note: 'A note by the user' };

export function pinMessage({ author, text }: Pick<Pin, 'author' | 'text'>): InputMessage {
  return note('pin', `${PIN_LABELS[author]}:\n${text}`);
}

/** The text that the app supplies once in a window, handed out as the context reaches the place for it. */
export class InitialContext {
  /** The live entries and the checkpoint's items that hold a pin word for word, so that it need not be sent again. */
  readonly holders = new Set<EntryHead | Item>();
  #pins: Pin[] = [];
  #guidance: string;
  #day: string | undefined;

  constructor(pins: readonly Pin[], guidance: string, checkpoint: Checkpoint | null, entries: readonly EntryHead[]) {
    const live = new Map(pins.length > 0 ? entries.map((entry) => [entry.id, entry]) : []);
    const messages = (pins.length > 0 && checkpoint?.items.filter((item) => item.type === 'message')) || [];
    const retained = new Map(messages.map((item) => [`${item.role}:${fullTextOf(item)}`, item]));
    for (const pin of pins) {
      const holder = live.get(pin.entry ?? 0) ?? retained.get(`${pin.author}:${pin.text}`);
      if (holder) this.holders.add(holder);
      else this.#pins.push(pin);
    }
    this.#guidance = guidance;
  }

  /** What is due before the entry with this id. The date is given only where there is a time for it. */
  due(entry: number, time?: number): Supplied[] {
    const supplied: Supplied[] = [];
    const day = time === undefined ? this.#day : new Date(time).toDateString();
    if (day !== this.#day) {
      supplied.push({
        source: 'initial',
        item: inputMessage('developer', `Today is ${day}. ${this.#guidance}`.trimEnd()),
      });
      this.#day = day;
      this.#guidance = '';
    }
    for (const pin of this.#pins) if (pin.after < entry) supplied.push({ source: 'pin', item: pinMessage(pin) });
    if (supplied.length > 0) this.#pins = this.#pins.filter((pin) => pin.after >= entry);
    return supplied;
  }
}
