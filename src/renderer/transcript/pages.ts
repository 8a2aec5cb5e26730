import { createStore } from 'zustand';
import type { Conversation } from '../../shared/conversations.ts';
import type { Problem } from '../../shared/errors.ts';
import type { EngineEvent } from '../../shared/events.ts';
import type { Page } from '../../shared/transcript.ts';
import { engine, onEngineEvent, problemOf } from '../engine.ts';
import { type TextEvent, applyText, cutPage, joinPages, reuseRows } from './rows.ts';

/** Opening renders about a screenful; the rest comes after the first paint. */
const FIRST_PAGE_ENTRIES = 4;
const PAGE_ENTRIES = 12;
const MAX_PAGE_ENTRIES = 500;

/** In order of urgency. */
const LOADS = ['latest', 'around', 'reload', 'older', 'newer'] as const;
type Load = (typeof LOADS)[number];

/** A row by its depth, and how far its top is below the top of the view. */
export interface Bookmark {
  depth: number;
  offset: number;
}

/** Where the reader left each conversation that was not at its end. */
export const bookmarks = new Map<string, Bookmark>();

interface State {
  /** The stretch of the transcript that is in the document. Null until it has loaded. */
  page: Page | null;
  problem: Problem | null;
}

/**
 * Keeps a stretch of one conversation's transcript up to date. One request runs at a time and streamed text waits
 * for it, so every event is applied to a page at least as new as the events before it.
 */
export class Pages {
  readonly store = createStore<State>(() => ({ page: null, problem: null }));
  readonly id: string;
  /** Whether the view keeps to the end of the transcript. */
  isFollowing = true;
  /** The place to come back to. The view keeps to it until the reader moves. */
  bookmark: Bookmark | undefined;

  #conversation: Conversation | null = null;
  #wanted = new Set<Load>();
  #isLoading = false;
  #soughtDepth = 0;
  #texts: TextEvent[] = [];

  /** Starts around that depth, or else where the reader left off. */
  constructor(id: string, depth?: number) {
    this.id = id;
    this.bookmark = depth === undefined ? bookmarks.get(id) : undefined;
    const start = depth ?? this.bookmark?.depth;
    this.isFollowing = start === undefined;
    if (start === undefined) this.load('latest');
    else this.showAround(start);
  }

  load(load: Load): void {
    const isPaging = load === 'older' || load === 'newer';
    // The view asks again when the running request lands, if it still needs to.
    if (isPaging && (this.#isLoading || this.store.getState().problem)) return;
    this.#wanted.add(load);
    if (!this.#isLoading) void this.#drain();
  }

  showLatest(): void {
    this.bookmark = undefined;
    this.isFollowing = true;
    const { page } = this.store.getState();
    if (page?.hasNewer) this.load('latest');
    else if (page) this.store.setState({ page: { ...page } });
  }

  /** Replaces the stretch with one around that depth. */
  showAround(depth: number): void {
    this.#soughtDepth = depth;
    this.#wanted.delete('latest');
    this.load('around');
  }

  keep(firstDepth: number, lastDepth: number): void {
    const { page } = this.store.getState();
    const kept = page && cutPage(page, firstDepth, lastDepth);
    if (kept !== page && !this.#isLoading) this.store.setState({ page: kept });
  }

  track(conversation: Conversation): void {
    const old = this.#conversation;
    this.#conversation = conversation;
    if (!old) return;
    if (conversation.isReplying && !old.isReplying) this.showLatest();
    if (conversation.transcriptMode !== old.transcriptMode) this.load('reload');
  }

  receive(event: EngineEvent): void {
    if (event.type === 'text' && event.conversation === this.id) {
      this.#texts.push(event);
      this.#drawText();
    } else if (event.type === 'reset' || (event.type === 'history' && event.conversation === this.id)) {
      this.load('reload');
    } else if (event.type === 'conversation' && event.conversation.id === this.id) {
      // With nothing to compare it to, the event may be a change of mode.
      if (!this.#conversation) this.load('reload');
      this.track(event.conversation);
    }
  }

  #drawText(): void {
    let { page } = this.store.getState();
    if (!page || this.#isLoading || this.#texts.length === 0) return;
    let hasGap = false;
    for (const event of this.#texts.splice(0)) {
      const next = applyText(page, event);
      if (next) page = next;
      else hasGap = true;
    }
    this.store.setState({ page });
    if (hasGap) this.load('reload');
  }

  async #drain(): Promise<void> {
    const load = LOADS.find((name) => this.#wanted.has(name));
    if (!load) return;
    this.#wanted.clear();
    this.#isLoading = true;
    const old = this.store.getState().page;
    const state = await this.#fetch(load, old).then(
      (page) => ({ page: reuseRows(old, page), problem: null }),
      (error: unknown) => ({ problem: problemOf(error) }),
    );
    this.#isLoading = false;
    // If history changed meanwhile, the two halves of a longer page may be of different branches.
    const isStale = this.#wanted.has('around') || (this.#wanted.size > 0 && (load === 'older' || load === 'newer'));
    if (load === 'around') this.isFollowing = false;
    if (!isStale) this.store.setState(state);
    this.#drawText();
    if (!this.#isLoading) void this.#drain();
  }

  async #fetch(load: Load, old: Page | null): Promise<Page> {
    const ask = (range: { before?: number; after?: number; limit?: number }): Promise<Page> =>
      engine.transcript.page({ conversation: this.id, limit: PAGE_ENTRIES, ...range });

    if (load === 'around') {
      const page = await ask({ after: this.#soughtDepth - FIRST_PAGE_ENTRIES });
      // The branch may have become shorter than that.
      return page.rows.length > 0 || page.hasNewer ? page : ask({});
    }
    if (load === 'latest' || !old) return ask({ limit: FIRST_PAGE_ENTRIES });
    if (load === 'older') return joinPages(await ask({ before: old.firstDepth }), old);
    if (load === 'newer') return joinPages(old, await ask({ after: old.lastDepth }));
    if (old.rows.length === 0) return ask({});

    // Either end may have grown: the last by new entries, the first by a change of mode.
    const after = old.firstDepth - 1 - (old.hasOlder ? 0 : PAGE_ENTRIES);
    const entries = old.lastDepth - after + (old.hasNewer ? 0 : PAGE_ENTRIES);
    const page = await ask({ after, limit: Math.min(Math.max(entries, 1), MAX_PAGE_ENTRIES) });
    return page.rows.length === 0 || (this.isFollowing && page.hasNewer) ? ask({}) : page;
  }
}

let shown: Pages | null = null;
let prefetched: Pages | null = null;

onEngineEvent((event) => {
  shown?.receive(event);
  prefetched?.receive(event);
});

/** Starts loading a conversation that is about to be opened, at that depth if one is given. */
export function prefetchTranscript(conversation: string, depth?: number): void {
  if (depth === undefined || shown?.id === conversation) pagesOf(conversation);
  else prefetched = new Pages(conversation, depth);
}

export function pagesOf(conversation: string): Pages {
  if (shown?.id === conversation) return shown;
  if (prefetched?.id !== conversation) prefetched = new Pages(conversation);
  return prefetched;
}

/** Keeps the pages up to date until the returned function is called. */
export function showPages(pages: Pages): () => void {
  if (prefetched === pages) prefetched = null;
  shown = pages;
  return () => {
    if (shown === pages) shown = null;
  };
}
