import type { Database } from 'better-sqlite3';
import { PleatError } from '../../shared/errors.ts';

/** Numbered by place, from 1. `PRAGMA user_version` holds the number of the last one run. */
export const MIGRATIONS: readonly string[] = [
  `
  CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

  CREATE TABLE account (
    id TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    base_url TEXT NOT NULL,
    label TEXT NOT NULL,
    subject TEXT,
    issuer TEXT,
    client_id TEXT,
    plan TEXT,
    is_signed_in INTEGER NOT NULL,
    created_at INTEGER NOT NULL
  ) STRICT;

  CREATE TABLE project (id TEXT PRIMARY KEY, name TEXT NOT NULL, instructions TEXT NOT NULL) STRICT;

  CREATE TABLE conversation (
    id TEXT PRIMARY KEY,
    state TEXT NOT NULL DEFAULT 'listed',
    title TEXT NOT NULL DEFAULT '',
    needs_title INTEGER NOT NULL DEFAULT 1,
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    head INTEGER,
    history_revision INTEGER NOT NULL DEFAULT 0,
    reasoning_floor INTEGER NOT NULL DEFAULT 0,
    account TEXT,
    model TEXT,
    effort TEXT,
    verbosity TEXT,
    service_tier TEXT,
    transcript_mode TEXT NOT NULL DEFAULT 'expanded',
    recalls_past_fresh INTEGER NOT NULL DEFAULT 0,
    searches_web INTEGER NOT NULL DEFAULT 0,
    is_replying INTEGER NOT NULL DEFAULT 0,
    project TEXT REFERENCES project ON DELETE SET NULL,
    is_starred INTEGER NOT NULL DEFAULT 0,
    is_archived INTEGER NOT NULL DEFAULT 0,
    is_unread INTEGER NOT NULL DEFAULT 0,
    shelf TEXT AS (
      CASE WHEN is_archived THEN 'archived' WHEN is_starred THEN 'starred' ELSE coalesce('project:' || project, 'recent') END
    ) STORED,
    waiting_for TEXT,
    failure TEXT,
    queue TEXT NOT NULL DEFAULT '[]',
    source_id TEXT,
    source_title TEXT,
    instructions TEXT
  ) STRICT;
  CREATE INDEX conversation_by_source ON conversation (source_id) WHERE source_id IS NOT NULL;
  CREATE INDEX conversation_by_recency ON conversation (state, updated_at, id);
  CREATE INDEX conversation_by_shelf ON conversation (state, shelf, updated_at, id);
  CREATE INDEX conversation_replying ON conversation (id) WHERE is_replying;

  -- The empty key is the conversation not started yet.
  CREATE TABLE draft (conversation TEXT PRIMARY KEY, text TEXT NOT NULL) STRICT;

  -- A run of entries in which each is the first child of the one before.
  CREATE TABLE segment (
    id INTEGER PRIMARY KEY,
    conversation TEXT NOT NULL REFERENCES conversation ON DELETE CASCADE,
    parent INTEGER,
    first_depth INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX segment_by_parent ON segment (conversation, parent);

  -- The totals run from the root through the entry, so any stretch is measured by one subtraction.
  CREATE TABLE entry (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    parent INTEGER,
    segment INTEGER NOT NULL REFERENCES segment,
    depth INTEGER NOT NULL,
    kind TEXT NOT NULL,
    status TEXT NOT NULL,
    tokens INTEGER NOT NULL,
    total_tokens INTEGER NOT NULL,
    total_messages INTEGER NOT NULL,
    identity TEXT,
    call_id TEXT,
    model TEXT,
    bytes INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    source_id TEXT,
    item TEXT NOT NULL,
    UNIQUE (segment, depth)
  ) STRICT;
  -- Recall weighs thousands of matches without reading their rows, which hold the text.
  CREATE INDEX entry_place ON entry (id, segment, depth, total_messages, tokens, created_at);
  CREATE INDEX entry_streaming ON entry (id) WHERE status = 'streaming';

  CREATE INDEX entry_output ON entry (segment) WHERE kind = 'output';
  CREATE INDEX entry_with_files ON entry (segment) WHERE instr(item, '"type":"attachment"');

  -- What each deleted entry still adds to the totals of those after it.
  CREATE TABLE deleted_entry (
    entry INTEGER PRIMARY KEY,
    conversation TEXT NOT NULL REFERENCES conversation ON DELETE CASCADE,
    segment INTEGER NOT NULL,
    depth INTEGER NOT NULL,
    tokens INTEGER NOT NULL,
    messages INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX deleted_entry_by_depth ON deleted_entry (conversation, depth);

  CREATE TABLE attachment (id TEXT PRIMARY KEY, created_at INTEGER NOT NULL, size INTEGER NOT NULL) STRICT;
  -- A file is written and erased a part at a time. Its parts come before its row, and go after it.
  CREATE TABLE attachment_part (
    attachment TEXT NOT NULL,
    start INTEGER NOT NULL,
    bytes BLOB NOT NULL,
    UNIQUE (attachment, start)
  ) STRICT;
  -- The files that have parts and no row.
  CREATE TABLE loose_attachment (id TEXT PRIMARY KEY, is_arriving INTEGER NOT NULL) STRICT, WITHOUT ROWID;
  CREATE TRIGGER loosen AFTER DELETE ON attachment BEGIN INSERT INTO loose_attachment VALUES (old.id, 0); END;
  CREATE TABLE attachment_use (
    attachment TEXT NOT NULL REFERENCES attachment,
    conversation TEXT NOT NULL REFERENCES conversation ON DELETE CASCADE,
    PRIMARY KEY (attachment, conversation)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX attachment_use_by_conversation ON attachment_use (conversation);

  CREATE TABLE draft_file (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    conversation TEXT NOT NULL,
    attachment TEXT NOT NULL REFERENCES attachment,
    scaled TEXT REFERENCES attachment,
    tokens INTEGER NOT NULL,
    warning TEXT,
    is_queued INTEGER NOT NULL DEFAULT 0,
    part TEXT NOT NULL
  ) STRICT;
  -- A draft keeps its files from being purged, and takes with it those that were never sent.
  CREATE TRIGGER keep_drafted BEFORE DELETE ON attachment
  WHEN EXISTS (SELECT 1 FROM draft_file WHERE old.id IN (attachment, scaled))
  BEGIN SELECT RAISE(IGNORE); END;
  CREATE TRIGGER purge_unsent AFTER DELETE ON draft_file BEGIN
    DELETE FROM attachment WHERE id IN (old.attachment, old.scaled)
      AND NOT EXISTS (SELECT 1 FROM attachment_use WHERE attachment = id);
  END;

  -- The current branch, as ranges.
  CREATE TABLE span (
    segment INTEGER PRIMARY KEY REFERENCES segment ON DELETE CASCADE,
    conversation TEXT NOT NULL,
    first_depth INTEGER NOT NULL,
    last_depth INTEGER NOT NULL,
    UNIQUE (conversation, last_depth)
  ) STRICT;

  CREATE TABLE checkpoint (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    conversation TEXT NOT NULL REFERENCES conversation ON DELETE CASCADE,
    anchor INTEGER NOT NULL,
    segment INTEGER NOT NULL,
    depth INTEGER NOT NULL,
    previous INTEGER,
    edits INTEGER,
    window_number INTEGER NOT NULL,
    identity TEXT,
    made_by TEXT,
    input_hash TEXT NOT NULL,
    is_mid_turn INTEGER NOT NULL,
    text_offset INTEGER NOT NULL,
    cuts TEXT NOT NULL,
    state TEXT NOT NULL,
    strategy TEXT NOT NULL,
    model TEXT NOT NULL,
    messages INTEGER NOT NULL,
    tokens_before INTEGER NOT NULL,
    tokens_after INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    source_id TEXT,
    items TEXT NOT NULL
  ) STRICT;
  CREATE INDEX checkpoint_by_depth ON checkpoint (conversation, state, depth);

  CREATE TABLE pin (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    conversation TEXT NOT NULL REFERENCES conversation ON DELETE CASCADE,
    entry INTEGER,
    author TEXT NOT NULL,
    after INTEGER NOT NULL,
    text TEXT NOT NULL,
    UNIQUE (conversation, entry)
  ) STRICT;

  -- Each try at compacting. The tokens are those of the whole context.
  CREATE TABLE attempt (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    conversation TEXT NOT NULL REFERENCES conversation ON DELETE CASCADE,
    trigger TEXT NOT NULL,
    reason TEXT NOT NULL,
    phase TEXT NOT NULL,
    strategy TEXT NOT NULL,
    model TEXT NOT NULL,
    identity TEXT NOT NULL,
    window INTEGER,
    checkpoint INTEGER,
    status TEXT NOT NULL DEFAULT 'running',
    error TEXT,
    tokens_before INTEGER NOT NULL,
    tokens_after INTEGER,
    retained_images INTEGER,
    started_at INTEGER NOT NULL,
    duration_ms INTEGER
  ) STRICT;
  CREATE INDEX attempt_by_window ON attempt (conversation, window);
  CREATE INDEX attempt_running ON attempt (id) WHERE status = 'running';

  -- One row for each request that reported its usage. A turn's row also holds the estimate that it corrects.
  CREATE TABLE usage (
    id INTEGER PRIMARY KEY,
    conversation TEXT NOT NULL REFERENCES conversation ON DELETE CASCADE,
    purpose TEXT NOT NULL,
    identity TEXT NOT NULL,
    model TEXT NOT NULL,
    input_tokens INTEGER NOT NULL,
    cached_tokens INTEGER NOT NULL,
    output_tokens INTEGER NOT NULL,
    cost REAL,
    entry INTEGER,
    turn INTEGER,
    checkpoint INTEGER,
    estimate INTEGER,
    preamble TEXT,
    attempt INTEGER,
    created_at INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX usage_by_purpose ON usage (conversation, purpose);
  CREATE INDEX usage_by_entry ON usage (entry);
  CREATE INDEX usage_by_turn ON usage (turn);

  -- A conversation's usage, kept added up by the purposes that the user is shown.
  CREATE TABLE spend (
    conversation TEXT NOT NULL REFERENCES conversation ON DELETE CASCADE,
    purpose TEXT NOT NULL,
    requests INTEGER NOT NULL,
    input_tokens INTEGER NOT NULL,
    cached_tokens INTEGER NOT NULL,
    output_tokens INTEGER NOT NULL,
    cost REAL,
    unpriced_requests INTEGER NOT NULL,
    PRIMARY KEY (conversation, purpose)
  ) STRICT, WITHOUT ROWID;

  -- The size of the context over time. Each row sums up the turns since the row before.
  CREATE TABLE chart (
    conversation TEXT NOT NULL REFERENCES conversation ON DELETE CASCADE,
    turn INTEGER NOT NULL,
    least INTEGER NOT NULL,
    most INTEGER NOT NULL,
    checkpoint INTEGER NOT NULL,
    PRIMARY KEY (conversation, turn)
  ) STRICT, WITHOUT ROWID;

  -- Its rowid is the entry's id. Marks are parts of words, or Indic scripts would break at each vowel sign.
  CREATE VIRTUAL TABLE entry_index USING fts5 (
    text, content = '', tokenize = "unicode61 remove_diacritics 2 categories 'L* N* M* So'"
  );
  INSERT INTO entry_index (entry_index, rank) VALUES ('secure-delete', 1);
  -- A commit merges a number of the index's pages, so small ones keep the longest commit short.
  INSERT INTO entry_index (entry_index, rank) VALUES ('pgsz', 1000);

  -- Text that its entry has lost and the index still holds, in slices. Erasing needs it, and is slow.
  CREATE TABLE stale_text (
    id INTEGER PRIMARY KEY,
    conversation TEXT NOT NULL REFERENCES conversation,
    entry INTEGER NOT NULL,
    text TEXT NOT NULL
  ) STRICT;
  CREATE INDEX stale_text_by_entry ON stale_text (conversation, entry);
  `,
];

export function needsMigration(db: Database): boolean {
  const version = db.pragma('user_version', { simple: true }) as number;
  if (version > MIGRATIONS.length) {
    throw new PleatError('storage', 'These conversations were saved by a newer Pleat. Update Pleat to open them.');
  }
  return version < MIGRATIONS.length;
}

export function migrate(db: Database): void {
  db.transaction(() => {
    for (const sql of MIGRATIONS.slice(db.pragma('user_version', { simple: true }) as number)) db.exec(sql);
    db.pragma(`user_version = ${MIGRATIONS.length}`);
  }).immediate();
}
