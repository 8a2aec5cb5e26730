import type { EntryStatus } from '../../shared/transcript.ts';
import { type Entry, type EntryHead, isMessage, kindOf } from '../history/entries.ts';
import type { EntryItem } from '../history/items.ts';
import { countBytes, countItem } from '../history/tokens.ts';
import type { Attachments } from './attachments.ts';
import type { Branches, Place } from './branches.ts';
import type { Conversations } from './conversations.ts';
import { addToIndex } from './full-text.ts';
import { damage } from './snapshots.ts';
import type { Sql } from './sql.ts';

export interface NewEntry {
  item: EntryItem;
  createdAt: number;
  /** The default is `done`. */
  status?: EntryStatus;
  /** The default is the head. Null starts a new root. */
  parent?: number | null;
  identity?: string | null;
  model?: string | null;
}

/** An entry, measured and serialised. That needs no lock. */
export interface EntryRecord extends Omit<NewEntry, 'parent'>, Pick<EntryHead, 'kind' | 'tokens' | 'bytes'> {
  status: EntryStatus;
  json: string;
  /** Its name in the export that it came from. */
  source: string | null;
}

export function toRecord(entry: Omit<NewEntry, 'parent'>, source: string | null = null): EntryRecord {
  const { item, createdAt, identity, model, status = 'done' } = entry;
  const json = JSON.stringify(item);
  const bytes = countBytes(item, json);
  return { item, createdAt, identity, model, status, source, json, bytes, kind: kindOf(item), tokens: countItem(item) };
}

const HEAD = `entry.id, depth, kind, status, tokens, bytes, identity, call_id AS callId,
  created_at AS createdAt`;
const ON_BRANCH = `FROM span CROSS JOIN entry
  ON entry.segment = span.segment AND depth BETWEEN max(first_depth, @first) AND min(last_depth, @last)
  WHERE conversation = @conversation AND last_depth >= @first AND first_depth <= @last`;
const END = Number.MAX_SAFE_INTEGER;

type Stored<T> = Omit<T, 'item'> & { item: string };

function parse<T extends Entry>(row: Stored<T>): T {
  try {
    return Object.assign(row, { item: JSON.parse(row.item) as EntryItem }) as unknown as T;
  } catch {
    // SQLite checks the shape of its pages, not the text in them.
    throw damage(`Entry ${row.id} cannot be read.`);
  }
}

export class Entries {
  readonly #sql: Sql;
  readonly #branches: Branches;
  readonly #conversations: Conversations;
  readonly #attachments: Attachments;

  constructor(sql: Sql, branches: Branches, conversations: Conversations, attachments: Attachments) {
    this.#attachments = attachments;
    this.#sql = sql;
    this.#branches = branches;
    this.#conversations = conversations;
  }

  /** Adds an entry and makes it the head. Returns its id. */
  add(conversation: string, entry: NewEntry): number {
    const record = toRecord(entry);
    return this.#sql.write(() => {
      const parent =
        entry.parent === undefined ? this.#branches.head(conversation) : this.#branches.place(entry.parent);
      const { id } = this.insert(conversation, parent, record);
      this.#branches.moveHead(conversation, id);
      return id;
    });
  }

  /** Adds an entry and leaves the head where it is. The caller has begun a write. */
  insert(conversation: string, parent: Place | undefined, record: EntryRecord): Place {
    const { item, kind, status, tokens } = record;
    const segment = this.#branches.segmentForChild(conversation, parent);
    const depth = (parent?.depth ?? -1) + 1;
    const messages = Number(isMessage(kind) && (tokens > 0 || status === 'streaming'));
    const storedTokens = (parent?.storedTokens ?? 0) + tokens;
    const storedMessages = (parent?.storedMessages ?? 0) + messages;
    const id = this.#sql.insert(
      `INSERT INTO entry (parent, segment, depth, kind, status, tokens, total_tokens, total_messages, identity,
         call_id, model, bytes, created_at, source_id, item) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
      parent?.id ?? null,
      segment,
      depth,
      kind,
      status,
      tokens,
      storedTokens,
      storedMessages,
      record.identity ?? null,
      'call_id' in item ? item.call_id : null,
      record.model ?? null,
      record.bytes,
      record.createdAt,
      record.source,
      record.json,
    );
    if (status !== 'streaming') addToIndex(this.#sql, id, item);
    this.#attachments.markUsed(conversation, item);
    const totalTokens = (parent?.totalTokens ?? 0) + tokens;
    const totalMessages = (parent?.totalMessages ?? 0) + messages;
    return {
      id,
      parent: parent?.id ?? null,
      segment,
      depth,
      kind,
      totalTokens,
      totalMessages,
      storedTokens,
      storedMessages,
    };
  }

  /** Keeps what has streamed so far. It is not a change of history. */
  saveProgress(id: number, item: EntryItem): void {
    this.#sql.run(`UPDATE entry SET item = ? WHERE id = ? AND status = 'streaming'`, JSON.stringify(item), id);
  }

  finish(conversation: string, id: number, item: EntryItem, status: EntryStatus): void {
    this.#sql.write(() => {
      const open = this.#sql.get<{ segment: number; depth: number; tokens: number }>(
        `SELECT segment, depth, tokens FROM entry WHERE id = ? AND status = 'streaming'`,
        id,
      );
      if (!open) return;
      const tokens = countItem(item);
      this.#sql.run(
        'UPDATE entry SET item = ?, status = ?, tokens = ?, bytes = ? WHERE id = ?',
        JSON.stringify(item),
        status,
        tokens,
        countBytes(item),
        id,
      );
      this.#sql.run(
        'UPDATE entry SET total_tokens = total_tokens + ? WHERE segment = ? AND depth >= ?',
        tokens - open.tokens,
        open.segment,
        open.depth,
      );
      addToIndex(this.#sql, id, item);
      this.#conversations.raiseRevision(conversation);
    });
  }

  streaming(): (Entry & { conversation: string })[] {
    return this.#sql
      .all<Stored<Entry & { conversation: string }>>(
        `SELECT ${HEAD}, model, conversation, item FROM entry INDEXED BY entry_streaming
         JOIN segment ON segment.id = segment WHERE status = 'streaming' ORDER BY entry.id`,
      )
      .map(parse);
  }

  /** A stretch of the current branch, by depth, inclusive. */
  range(conversation: string, first: number, last = END): Entry[] {
    return this.#sql
      .all<Stored<Entry>>(`SELECT ${HEAD}, model, item ${ON_BRANCH} ORDER BY last_depth, depth`, {
        conversation,
        first,
        last,
      })
      .map(parse);
  }

  heads(conversation: string, first: number, last = END): EntryHead[] {
    return this.#sql.all(`SELECT ${HEAD} ${ON_BRANCH} ORDER BY last_depth, depth`, { conversation, first, last });
  }

  newestReasoning(conversation: string, identity: string, first: number): number | undefined {
    return this.#sql.value(
      `SELECT entry.id ${ON_BRANCH} AND kind = 'reasoning' AND identity = @identity AND tokens > 0
       ORDER BY last_depth DESC, depth DESC LIMIT 1`,
      { conversation, identity, first, last: END },
    );
  }
}
