import { create } from 'zustand';
import { type Bookmark, type Pages, bookmarks } from './pages.ts';
import type { Revealed } from './reveal.ts';

/** Distances from the viewport, in screens: load within the first, and past the last drop back to the second. */
const LOAD_SCREENS = 2;
const KEEP_SCREENS = 4;
const DROP_SCREENS = 8;
/** Scrolling down to within this of the end follows it again. */
const END_SLACK_PX = 32;
const AWAY_PX = 160;
/** Scroll events this close together are one movement. */
const MOVEMENT_GAP_MS = 100;
const SURVEY_DELAY_MS = 30;

/** The row being read is the one this far down the view, which is just below where a revealed row is put. */
const READING_LINE = 0.21;

/** The depth of the row being read. It is infinite at the end. */
export const useReadingDepth = create<number>(() => Infinity);

interface RowPosition {
  element: HTMLElement;
  depth: number;
  top: number;
}

/**
 * Keeps the reader's place, or the end, in view, and asks for the rows around it. The browser's scroll anchoring
 * does most of the holding; this covers the rest: the very top, and rows that are replaced.
 */
export class Scrolling {
  #scroller: HTMLElement;
  #column: HTMLElement;
  #pages: Pages;
  #onAway: (isAway: boolean) => void;
  #places: RowPosition[] | null = null;
  #lastTop = 0;
  #settledHeight = 0;
  /** Near either end a revealed row cannot reach the reading line, so it counts as read until the reader moves. */
  #revealedDepth: number | undefined;
  #roseAt = -Infinity;
  #surveyTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(scroller: HTMLElement, pages: Pages, onAway: (isAway: boolean) => void) {
    this.#scroller = scroller;
    this.#column = scroller.firstElementChild as HTMLElement;
    this.#pages = pages;
    this.#onAway = onAway;
  }

  /** Returns the function that stops it. */
  start(): () => void {
    const listening = new AbortController();
    const options = { signal: listening.signal, passive: true };
    this.#scroller.addEventListener('scroll', () => this.#onScroll(), options);
    this.#scroller.addEventListener('click', (event) => this.#onClick(event), options);
    const resizes = new ResizeObserver(() => this.settle());
    resizes.observe(this.#scroller);
    resizes.observe(this.#column);
    // The store tells its listeners before React has changed the document.
    const unsubscribe = this.#pages.store.subscribe(() => this.#notePlaces());
    return () => {
      this.#leaveBookmark();
      useReadingDepth.setState(Infinity, true);
      listening.abort();
      resizes.disconnect();
      unsubscribe();
      clearTimeout(this.#surveyTimer);
    };
  }

  /** Call when the rows in the document have changed. */
  settle(): void {
    if (!this.#pages.store.getState().page) return;
    if (this.#pages.isFollowing) this.#scroller.scrollTop = this.#scroller.scrollHeight;
    else if (this.#pages.bookmark) this.#returnTo(this.#pages.bookmark);
    else if (this.#places) this.#restore(this.#places);
    this.#places = null;
    this.#lastTop = this.#scroller.scrollTop;
    this.#settledHeight = this.#scroller.scrollHeight;
    if (!this.#pages.bookmark && this.#isAtEnd(1)) this.#pages.isFollowing = true;
    this.#surveySoon();
  }

  /** Goes to an entry that is in the document. Returns the function that ends its highlight. */
  reveal(revealed: Revealed): (() => void) | undefined {
    const row = this.#rows().find((other) => other.matches('article') && depthOf(other) === revealed.depth);
    if (!row) return undefined;
    this.#pages.isFollowing = false;
    this.#places = null;
    this.#pages.bookmark = undefined;
    this.#revealedDepth = revealed.depth;
    useReadingDepth.setState(revealed.depth, true);
    const end = revealed.highlight(row, this.#scroller);
    this.#scroller.focus({ preventScroll: true });
    this.settle();
    return end;
  }

  #onScroll(): void {
    const top = this.#scroller.scrollTop;
    if (top === this.#lastTop) return;
    // The browser's anchoring also scrolls, as formulas and images arrive. That is not the reader leaving the place.
    if (this.#pages.bookmark && this.#scroller.scrollHeight !== this.#settledHeight) return this.settle();
    this.#pages.bookmark = this.#revealedDepth = undefined;
    if (this.#isAtEnd(top < this.#lastTop ? 1 : END_SLACK_PX)) this.#pages.isFollowing = true;
    else if (top < this.#lastTop) {
      const isSameMovement = performance.now() - this.#roseAt < MOVEMENT_GAP_MS;
      this.#roseAt = performance.now();
      // Momentum left over from before a send or a jump must not undo it.
      if (isSameMovement && this.#pages.isFollowing) return this.settle();
      this.#pages.isFollowing = false;
    }
    this.#lastTop = top;
    this.#surveySoon();
  }

  /** What the reader unfolds or steps to must open downwards, and not be pushed off the top by following the end. */
  #onClick({ target }: MouseEvent): void {
    const opener = (target as Element).closest('[aria-expanded="false"], .entry-versions [aria-disabled="false"]');
    if (opener) this.#pages.isFollowing = false;
  }

  #leaveBookmark(): void {
    const { id, isFollowing, bookmark } = this.#pages;
    if (bookmark) return;
    const row = isFollowing ? undefined : this.#rowsWithin(0).find((other) => other.matches('article'));
    if (row) bookmarks.set(id, { depth: depthOf(row), offset: this.#offsetOf(row) });
    else bookmarks.delete(id);
  }

  #returnTo({ depth, offset }: Bookmark): void {
    const row = this.#rows().find((other) => depthOf(other) >= depth);
    if (row) this.#scrollBy(this.#offsetOf(row) - (depthOf(row) === depth ? offset : 0));
  }

  /** To the nearest pixel: the browser would drop the fraction, and the errors would add up. */
  #scrollBy(distance: number): void {
    if (Math.abs(distance) > 0.5) this.#scroller.scrollTop += Math.round(distance);
  }

  #offsetOf(row: HTMLElement): number {
    return row.getBoundingClientRect().top - this.#scroller.getBoundingClientRect().top;
  }

  #readingDepth(): number {
    if (this.#pages.isFollowing) return Infinity;
    const { scrollTop, clientHeight } = this.#scroller;
    const rows = this.#rows();
    const row =
      rows.findLast((other) => this.#offsetOf(other) <= Math.min(scrollTop, READING_LINE * clientHeight)) ?? rows[0];
    return row ? depthOf(row) : Infinity;
  }

  #notePlaces(): void {
    if (this.#pages.isFollowing) this.#revealedDepth = undefined;
    if (this.#pages.isFollowing || this.#places) return;
    this.#places = this.#rowsWithin(0).map((element) => ({
      element,
      depth: depthOf(element),
      top: element.getBoundingClientRect().top,
    }));
  }

  #restore(places: RowPosition[]): void {
    const kept = places.find(({ element }) => element.isConnected);
    if (kept) {
      this.#scrollBy(kept.element.getBoundingClientRect().top - kept.top);
    } else if (places[0]) {
      const { depth } = places[0];
      const rows = this.#rows();
      (rows.find((row) => depthOf(row) >= depth) ?? rows.at(-1))?.scrollIntoView();
    }
  }

  /** After the paint, so that loading more never delays what is already there. */
  #surveySoon(): void {
    this.#surveyTimer ??= setTimeout(() => {
      this.#surveyTimer = undefined;
      this.#survey();
    }, SURVEY_DELAY_MS);
  }

  #survey(): void {
    const { page } = this.#pages.store.getState();
    const { scrollTop, scrollHeight, clientHeight } = this.#scroller;
    if (!page || clientHeight === 0) return;
    const below = scrollHeight - scrollTop - clientHeight;
    useReadingDepth.setState(this.#revealedDepth ?? this.#readingDepth(), true);
    this.#onAway(!this.#pages.isFollowing && (page.hasNewer || below > AWAY_PX));

    if (page.hasOlder && scrollTop < LOAD_SCREENS * clientHeight) this.#pages.load('older');
    else if (page.hasNewer && below < LOAD_SCREENS * clientHeight) this.#pages.load('newer');
    else if (Math.max(scrollTop, below) > DROP_SCREENS * clientHeight) {
      const selection = getSelection();
      const near = this.#rowsWithin(KEEP_SCREENS * clientHeight, (row) =>
        Boolean(selection?.type === 'Range' && selection.containsNode(row, true)),
      ).map(depthOf);
      const [first, last] = [near[0], near.at(-1)];
      if (first !== undefined && last !== undefined) this.#pages.keep(first, last);
    }
  }

  #isAtEnd(slack: number): boolean {
    const { scrollTop, scrollHeight, clientHeight } = this.#scroller;
    return scrollHeight - scrollTop - clientHeight <= slack && !this.#pages.store.getState().page?.hasNewer;
  }

  #rows(): HTMLElement[] {
    return ([...this.#column.children] as HTMLElement[]).filter((child) => child.dataset.depth);
  }

  #rowsWithin(margin: number, isWanted?: (row: HTMLElement) => boolean): HTMLElement[] {
    const view = this.#scroller.getBoundingClientRect();
    return this.#rows().filter((row) => {
      const { top, bottom } = row.getBoundingClientRect();
      return (bottom > view.top - margin && top < view.bottom + margin) || isWanted?.(row);
    });
  }
}

function depthOf(row: HTMLElement): number {
  return Number(row.dataset.depth);
}
