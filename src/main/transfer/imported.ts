import type { ConversationOptions, TranscriptMode } from '../../shared/conversations.ts';
import type { Project } from '../../shared/sidebar.ts';
import type { EntryStatus } from '../../shared/transcript.ts';
import type { Checkpoint } from '../history/checkpoints.ts';
import type { Pin } from '../history/initial-context.ts';
import type { AttachmentPart, EntryItem } from '../history/items.ts';

/** Encrypted items from another app are bound to this, which no account is, so they are shown and never sent. */
export const UNKNOWN_IDENTITY = 'unknown';

export interface ImportedEntry {
  /** Stable from one export to the next, and unique in its conversation. */
  source: string;
  parent: string | null;
  item: EntryItem;
  createdAt: number;
  status?: EntryStatus;
  model?: string | null;
  identity?: string | null;
}

type Always = 'strategy' | 'identity' | 'items' | 'model' | 'createdAt';

export interface ImportedCheckpoint
  extends
    Pick<Checkpoint, Always>,
    Partial<Omit<Checkpoint, 'id' | 'depth' | 'messages' | 'anchor' | 'previous' | 'edits' | Always>> {
  source: string;
  /** The sources of its anchor entry, and of the checkpoint before it. */
  anchor: string;
  previous: string | null;
  edits?: string | null;
}

/** Its entries go by their sources. */
export interface ImportedPin extends Pick<Pin, 'author' | 'text'> {
  entry: string | null;
  after: string | null;
}

/** What every format is read into. */
export interface ImportedConversation extends Partial<Omit<ConversationOptions, 'account' | 'project'>> {
  /** Such as `chatgpt:<id>`. Importing the same source again adds only what is new. */
  source: string;
  title: string;
  createdAt: number;
  updatedAt: number;
  project?: Project | null;
  isStarred?: boolean;
  isArchived?: boolean;
  head: string | null;
  transcriptMode?: TranscriptMode;
  recallsPastFresh?: boolean;
  searchesWeb?: boolean;
  /** The source of the entry up to which reasoning is no longer sent. */
  reasoningFloor?: string | null;
  /** Parents before children, and siblings oldest first. */
  entries: ImportedEntry[];
  checkpoints: ImportedCheckpoint[];
  pins?: ImportedPin[];
  /** For the closing report, such as that the last line was cut. */
  warnings: string[];
}

/** The files that travel with an export. */
export interface Files {
  /** Finds the archive's file whose name begins with this id, and stores it. Its type is read from its bytes. */
  attach(fileId: string, name?: string): Promise<AttachmentPart | undefined>;
  /** Stores bytes that the export holds inline. */
  put(bytes: Uint8Array, name: string): AttachmentPart;
}
