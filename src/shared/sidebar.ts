import type { ConversationSummary } from './conversations.ts';

export interface Project {
  id: string;
  name: string;
  /** Every conversation in the project carries them. */
  instructions: string;
}

export type ProjectSummary = Pick<Project, 'id' | 'name'>;

export interface Filing {
  project: string | null;
  isStarred: boolean;
  isArchived: boolean;
  /** A reply has ended since the conversation was last on screen. */
  isUnread: boolean;
}

/** The one part of the sidebar that lists a conversation: the first of these that applies. */
export type Shelf = 'archived' | 'starred' | `project:${string}` | 'recent';

export interface SidebarView {
  isArchive: boolean;
  closedProjects: string[];
  /** The dates are grouped as seen from this time. */
  now: number;
}

export interface ConversationRow extends ConversationSummary, Filing {
  kind: 'conversation';
  shelf: Shelf;
  hasFailed: boolean;
  waitingFor: string | null;
}

export type SidebarRow =
  | ConversationRow
  | { kind: 'heading'; id: string; shelf: Shelf }
  | { kind: 'projects'; id: string; shelf: null }
  | (ProjectSummary & { kind: 'project'; shelf: Shelf; isOpen: boolean; count: number });

/** A place in the order of the rows. It stays put when its conversation moves or goes. */
export interface SidebarPlace {
  shelf: string;
  updatedAt: number;
  id: string;
}

export interface SidebarPage {
  /** The index of the first of these rows, among `total`. */
  from: number;
  total: number;
  rows: SidebarRow[];
  /** By how many rows the place that was to be held has moved down. */
  shift: number;
  projects: ProjectSummary[];
  /** On any shelf. */
  hasConversations: boolean;
}
