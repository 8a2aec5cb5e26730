/** The longest message, draft or instructions, in characters. */
export const MAX_TEXT_LENGTH = 4_000_000;
export const MAX_TITLE_LENGTH = 200;
export const MAX_QUERY_LENGTH = 1000;
/** How long a deletion can be undone. After that, its text leaves the file. */
export const UNDO_LAPSE_MS = 15_000;
/** The offer ends a moment sooner, so that a last-second click still counts. */
export const UNDO_OFFER_MS = UNDO_LAPSE_MS - 1000;

/** The largest file that can be attached, in bytes. */
export const MAX_FILE_BYTES = 20_000_000;
export const MAX_IMAGE_PIXELS = 120_000_000;
export const MAX_FILES_PER_MESSAGE = 20;
/** A message's files may fill this much of the working window. The rest is for instructions, history and the reply. */
export const MAX_FILES_SHARE = 0.85;
/** What reading one document may take. */
export const READING_LIMITS = { ms: 30_000, bytes: 1_000_000_000 };
/** A paste past either of these becomes an attachment. */
export const MAX_PASTE = { characters: 20_000, lines: 400 };

export const MB = 1024 * 1024;

/** An archive's limits count the archives inside it too. */
export const IMPORT_LIMITS = {
  archiveEntries: 200_000,
  archiveBytes: 50 * 1024 * MB,
  /** Exports inflate about tenfold. Anything may inflate to `freeBytes`. */
  ratio: 200,
  freeBytes: 100 * MB,
  nesting: 3,
  jsonDepth: 500,
  conversationBytes: 256 * MB,
  rolloutBytes: 1024 * MB,
  attachmentBytes: 20 * MB,
};

/** What a model's server may send for one request. A reply's text is held to `MAX_TEXT_LENGTH`. */
export const SERVER_LIMITS = {
  /** One event, or a body that is not streamed. A compaction's result repeats the user's images. */
  eventBytes: 64 * MB,
  streamBytes: 256 * MB,
  errorBytes: MB,
  items: 1000,
};
