/** Conversations, but for `messages`: the user and assistant messages added, on every branch. */
export interface ImportCounts {
  added: number;
  updated: number;
  unchanged: number;
  messages: number;
}

export interface ImportProgress extends ImportCounts {
  type: 'progress';
  /** From 0 to 1. It never falls. */
  fraction: number;
  /** The file being read. */
  file: string;
}

export interface ImportNote {
  /** The file, and the conversation's title if it is about one. */
  name: string;
  reason: string;
}

export interface ImportReport extends ImportCounts {
  type: 'report';
  /** What had arrived whole by then is kept, and counted here. */
  isCancelled: boolean;
  skipped: ImportNote[];
  /** About conversations that were imported, such as that a last line was cut. */
  warnings: ImportNote[];
  /** The id of the most recent conversation that the files hold, new or not. */
  newest: string | null;
}

/** Sending one holds the page’s thread, for longer the larger it is. */
export const UPLOAD_CHUNK_BYTES = 512 * 1024;
