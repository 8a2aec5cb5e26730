import { PleatError } from '../../shared/errors.ts';
import type { Versions } from '../../shared/transcript.ts';
import type { EntryKind } from '../history/entries.ts';
import type { Sql } from './sql.ts';

/** Where an entry stands in its tree. */
export interface Place {
  id: number;
  parent: number | null;
  segment: number;
  depth: number;
  kind: EntryKind;
  /** From the root through the entry. They leave out deleted entries only for a place on the current branch. */
  totalTokens: number;
  totalMessages: number;
  /** The same with deleted entries counted, which is what a child's totals build on. */
  storedTokens: number;
  storedMessages: number;
}

/** A running total of `entry`. Rewriting every later row would make deleting slow, so deletions are taken off here. */
export const totalOf = (what: 'tokens' | 'messages'): string => `(total_${what} - (
  SELECT coalesce(sum(gone.${what}), 0) FROM segment own CROSS JOIN deleted_entry gone ON gone.conversation = own.conversation
  CROSS JOIN span shown ON shown.segment = gone.segment AND gone.depth <= shown.last_depth
  WHERE own.id = entry.segment AND gone.depth <= entry.depth))`;

const PLACE = `entry.id, entry.parent, entry.segment, entry.depth, kind, total_tokens AS storedTokens,
  total_messages AS storedMessages, ${totalOf('tokens')} AS totalTokens, ${totalOf('messages')} AS totalMessages`;

/** The shape of each tree, and which branch is current. No call here costs more as a branch grows. */
export class Branches {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  place(entry: number | null): Place | undefined {
    return this.#sql.get(`SELECT ${PLACE} FROM entry WHERE id = ?`, entry);
  }

  head(conversation: string): Place | undefined {
    return this.#sql.get(
      `SELECT ${PLACE} FROM conversation c JOIN entry ON entry.id = head WHERE c.id = ?`,
      conversation,
    );
  }

  at(conversation: string, depth: number): Place | undefined {
    return this.#sql.get(
      `SELECT ${PLACE} FROM entry WHERE depth = @depth AND segment =
         (SELECT segment FROM span WHERE conversation = @conversation AND last_depth >= @depth ORDER BY last_depth LIMIT 1)`,
      { conversation, depth },
    );
  }

  /** The entry's place, if it is on the current branch. */
  find(conversation: string, entry: number): Place | undefined {
    const place = this.place(entry);
    return place && this.at(conversation, place.depth)?.id === entry ? place : undefined;
  }

  get(conversation: string, entry: number): Place {
    const place = this.find(conversation, entry);
    if (!place) throw new PleatError('not-found', 'That message is not on the branch that is showing.');
    return place;
  }

  /** Whether the entry is on any of the conversation's branches. */
  has(conversation: string, entry: number): boolean {
    const sql = 'SELECT conversation FROM entry JOIN segment ON segment.id = segment WHERE entry.id = ?';
    return this.#sql.value(sql, entry) === conversation;
  }

  /** The user message that began the entry's turn. */
  turnStart(place: Place | undefined): Place | undefined {
    const start = this.#sql.value<number>(
      `WITH RECURSIVE climb (id, parent, kind) AS (
         SELECT id, parent, kind FROM entry WHERE id = ?
         UNION ALL SELECT entry.id, entry.parent, entry.kind FROM climb CROSS JOIN entry ON entry.id = climb.parent
           WHERE climb.kind <> 'user')
       SELECT id FROM climb WHERE kind = 'user'`,
      place?.id ?? null,
    );
    return this.place(start ?? null);
  }

  endOfTurnBefore(place: Place | undefined): Place | undefined {
    return this.place(this.turnStart(place)?.parent ?? null);
  }

  /** The estimated tokens from the root through that depth. */
  totalAt(conversation: string, depth: number): number {
    return this.at(conversation, depth)?.totalTokens ?? 0;
  }

  /** The greatest depth whose running total is within these tokens, or -1. */
  deepestWithin(conversation: string, tokens: number): number {
    let low = -1;
    let high = this.head(conversation)?.depth ?? -1;
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (this.totalAt(conversation, middle) <= tokens) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  /** The last entry on the branch before the next user message. */
  turnEnd(conversation: string, place: Place): Place {
    const next = this.#sql.value<number>(
      `SELECT depth FROM span CROSS JOIN entry
         ON entry.segment = span.segment AND depth BETWEEN max(first_depth, @first) AND last_depth
       WHERE conversation = @conversation AND last_depth >= @first AND kind = 'user' ORDER BY last_depth, depth LIMIT 1`,
      { conversation, first: place.depth + 1 },
    );
    return (next === undefined ? this.head(conversation) : this.at(conversation, next - 1)) ?? place;
  }

  /** The entry that continues this one's segment. */
  firstChild(place: Place): number | undefined {
    return this.#sql.value('SELECT id FROM entry WHERE segment = ? AND depth = ?', place.segment, place.depth + 1);
  }

  /** A first child continues its parent's segment; a later one starts its own. */
  segmentForChild(conversation: string, parent: Place | undefined): number {
    if (parent && this.firstChild(parent) === undefined) return parent.segment;
    return this.#sql.insert(
      'INSERT INTO segment (conversation, parent, first_depth) VALUES (?, ?, ?)',
      conversation,
      parent?.id ?? null,
      (parent?.depth ?? -1) + 1,
    );
  }

  moveHead(conversation: string, entry: number): void {
    this.#sql.write(() => {
      // Climb until the old branch is met, and leave what the two share as it is.
      const spans = this.#sql.all<{ segment: number; firstDepth: number; lastDepth: number }>(
        `WITH RECURSIVE climb (segment, firstDepth, lastDepth, above) AS (
           SELECT NULL, NULL, NULL, ?
           UNION ALL SELECT segment.id, first_depth, depth,
               iif(EXISTS (SELECT 1 FROM span WHERE span.segment = segment.id), NULL, segment.parent)
             FROM climb CROSS JOIN entry INDEXED BY entry_place ON entry.id = above
             CROSS JOIN segment ON segment.id = entry.segment)
         SELECT segment, firstDepth, lastDepth FROM climb WHERE segment IS NOT NULL ORDER BY lastDepth DESC`,
        entry,
      );
      this.#sql.run(
        'DELETE FROM span WHERE conversation = ? AND last_depth >= ?',
        conversation,
        spans.at(-1)?.firstDepth,
      );
      for (const { segment, firstDepth, lastDepth } of spans) {
        this.#sql.run('INSERT INTO span VALUES (?, ?, ?, ?)', segment, conversation, firstDepth, lastDepth);
      }
      this.#sql.run(
        'UPDATE conversation SET head = ?, history_revision = history_revision + 1 WHERE id = ?',
        entry,
        conversation,
      );
    });
  }

  /** The entry and its siblings, oldest first. */
  siblings(conversation: string, entry: number): number[] {
    const parent = this.place(this.place(entry)?.parent ?? null);
    const first = parent && this.firstChild(parent);
    const later = this.#sql.all<{ id: number }>(
      `SELECT entry.id FROM segment JOIN entry ON entry.segment = segment.id AND depth = first_depth
       WHERE conversation = ? AND segment.parent IS ? ORDER BY segment.id`,
      conversation,
      parent?.id ?? null,
    );
    return [...(first === undefined ? [] : [first]), ...later.map((row) => row.id)];
  }

  versions(conversation: string, entry: number): Versions | null {
    const hasFork = this.#sql.value(
      'SELECT 1 FROM segment WHERE conversation = ? AND parent IS (SELECT parent FROM entry WHERE id = ?)',
      conversation,
      entry,
    );
    const siblings = hasFork ? this.siblings(conversation, entry) : [];
    return siblings.length > 1 ? { index: siblings.indexOf(entry), count: siblings.length } : null;
  }

  /** The segments that hold the entry and what descends from it, each with the first depth that does. */
  segmentsBelow(conversation: string, entry: number): Map<number, number> {
    // A child is added after its parent, so no fork from an older entry can be below this one.
    const forks = this.#sql.all<{ id: number; from: number; depth: number }>(
      `SELECT segment.id, entry.segment AS "from", entry.depth
       FROM segment CROSS JOIN entry INDEXED BY entry_place ON entry.id = segment.parent
       WHERE conversation = ? AND segment.parent >= ? ORDER BY segment.parent`,
      conversation,
      entry,
    );
    const top = this.place(entry);
    const below = new Map<number, number>(top ? [[top.segment, top.depth]] : []);
    for (const fork of forks) if (fork.depth >= (below.get(fork.from) ?? Infinity)) below.set(fork.id, 0);
    return below;
  }

  /** The entry added last at or below this one: where the user left that branch. */
  newestLeaf(conversation: string, entry: number): number {
    const newest = this.#sql.value<number | null>(
      'SELECT max((SELECT id FROM entry WHERE segment = value ORDER BY depth DESC LIMIT 1)) FROM json_each(?)',
      JSON.stringify([...this.segmentsBelow(conversation, entry).keys()]),
    );
    return newest ?? entry;
  }
}
