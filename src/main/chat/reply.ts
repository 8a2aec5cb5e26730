import { setImmediate as nextTask } from 'node:timers/promises';
import type { EntryStatus } from '../../shared/transcript.ts';
import type { EffectiveRequest } from '../compaction/effective-request.ts';
import { kindOf } from '../history/entries.ts';
import { type EntryItem, type Item, assistantMessage, reasoningSummary, textOf } from '../history/items.ts';
import type { StreamListener } from '../provider/stream.ts';
import type { Services } from '../services.ts';

/** Windows get streamed text at about the pace of a screen, and the disk twice a second. */
const PUBLISH_MS = 33;
const SAVE_MS = 500;
/** A save writes the whole text again, so a very long one waits until it has grown by a share. */
const LONG_TEXT = 100_000;
const LONG_TEXT_GROWTH = 1.05;

interface OpenEntry {
  id: number;
  kind: 'assistant' | 'reasoning' | 'search';
  text: string;
  published: number;
  saved: number;
  /** What it is to become. It stays open while the disk refuses that. */
  ending?: { item: EntryItem; status: EntryStatus };
}

const itemOf = ({ kind, text }: Pick<OpenEntry, 'kind' | 'text'>): EntryItem =>
  kind === 'search'
    ? { type: 'web_search_call', status: 'incomplete' }
    : kind === 'assistant'
      ? assistantMessage(text)
      : reasoningSummary(text);

/** Writes one response into the conversation as it streams. */
export class Reply implements StreamListener {
  readonly #services: Services;
  readonly #effective: EffectiveRequest;
  /** Some servers close a reply's reasoning only after its text, so two can be open. */
  #open: OpenEntry[] = [];
  #publishTimer: NodeJS.Timeout | undefined;
  #saveTimer: NodeJS.Timeout | undefined;
  /** The newest entry that it has added. */
  lastEntry: number | undefined;
  /** False while there is at most an empty reasoning entry, which another try can carry on. */
  hasOutput = false;
  hasText = false;
  /** Whether the newest item is an answer that arrived to its end. */
  isWhole = false;

  constructor(services: Services, effective: EffectiveRequest) {
    this.#services = services;
    this.#effective = effective;
  }

  onText(kind: OpenEntry['kind'], text: string): void {
    this.hasOutput ||= text !== '';
    this.isWhole = false;
    const entry = this.#open.find((open) => open.kind === kind);
    if (!entry) {
      const id = this.#add(itemOf({ kind, text }), 'streaming');
      this.#open.push({ id, kind, text, published: text.length, saved: text.length });
      return;
    }
    entry.text += text;
    this.#publishTimer ??= setTimeout(() => this.#publish(), PUBLISH_MS);
    this.#saveTimer ??= setTimeout(() => this.#saveQuietly(), SAVE_MS);
  }

  /** Lets the last words reach the windows before the entry is counted, indexed and written, which holds the thread. */
  async onTextEnd(): Promise<void> {
    if (!this.#publishTimer) return;
    this.#publish();
    await nextTask();
  }

  onItem(item: Item, isWhole: boolean): void {
    if (item.type === 'compaction' || kindOf(item) === 'user' || kindOf(item) === 'output') return;
    const entry = this.#open.find((open) => open.kind === kindOf(item));
    const status = isWhole ? 'done' : 'failed';
    this.hasOutput = true;
    this.hasText ||= item.type === 'message' && textOf(item) !== '';
    this.isWhole = isWhole && entry?.kind === 'assistant';
    if (!entry) this.#add(item, status);
    // What was shown is never taken back by an emptier copy.
    else this.#finish(entry, item.type === 'message' && !textOf(item) ? itemOf(entry) : item, status);
  }

  /** The text so far of an entry that is still open, which is newer than the disk's. */
  liveText(id: number): string | undefined {
    return this.#open.find((entry) => entry.id === id)?.text;
  }

  get hasOpenText(): boolean {
    return this.#open.some(({ text }) => text !== '');
  }

  /** Whether the disk now has all the text so far. */
  flush(): boolean {
    return this.#save(({ text, saved }) => text.length > saved);
  }

  /** Closes what is still open, with the text that it has. */
  end(status: Exclude<EntryStatus, 'streaming'>): void {
    clearTimeout(this.#saveTimer);
    this.#publish();
    for (const entry of this.#open) entry.ending ??= { item: itemOf(entry), status };
    for (const entry of this.#open) this.#finish(entry, itemOf(entry), status);
  }

  #add(item: EntryItem, status: EntryStatus): number {
    const { store, clock, events } = this.#services;
    const { conversation, access, options } = this.#effective;
    const identity = item.type === 'reasoning' || item.type === 'web_search_call' ? access.identity : null;
    this.lastEntry = store.entries.add(conversation, {
      item,
      status,
      identity,
      model: options.model.id,
      createdAt: clock.now(),
    });
    events.publish({ type: 'history', conversation });
    return this.lastEntry;
  }

  #finish(entry: OpenEntry, item: EntryItem, status: EntryStatus): void {
    const { conversation } = this.#effective;
    this.#publish();
    this.hasText ||= entry.kind === 'assistant' && textOf(item) !== '';
    entry.ending ??= { item, status };
    this.#services.store.entries.finish(conversation, entry.id, entry.ending.item, entry.ending.status);
    this.#open = this.#open.filter((open) => open !== entry);
    this.#services.events.publish({ type: 'history', conversation });
  }

  #publish(): void {
    clearTimeout(this.#publishTimer);
    this.#publishTimer = undefined;
    const { conversation } = this.#effective;
    for (const entry of this.#open) {
      const { id, published: offset, text } = entry;
      if (offset < text.length)
        this.#services.events.publish({ type: 'text', conversation, entry: id, offset, text: text.slice(offset) });
      entry.published = text.length;
    }
  }

  #saveQuietly(): void {
    this.#saveTimer = undefined;
    // The text is still held here. Finishing the entry writes it again, and reports the fault if it lasts.
    this.#save(({ text, saved }) => text.length > saved * (saved > LONG_TEXT ? LONG_TEXT_GROWTH : 1));
  }

  #save(isDue: (entry: OpenEntry) => boolean): boolean {
    try {
      for (const entry of this.#open.filter(isDue)) {
        this.#services.store.entries.saveProgress(entry.id, itemOf(entry));
        entry.saved = entry.text.length;
      }
      return true;
    } catch {
      return false;
    }
  }
}
