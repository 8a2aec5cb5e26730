import type {
  ConversationRow,
  ProjectSummary,
  Shelf,
  SidebarPage,
  SidebarPlace,
  SidebarRow,
  SidebarView,
} from '../../shared/sidebar.ts';
import { dateGroupOf } from '../history/date-groups.ts';
import type { Sql } from './sql.ts';
import type { Store } from './store.ts';

/** A shelf's conversations from `since` up to `until`. */
interface Range {
  shelf: Shelf | null;
  since: number;
  until: number;
}

/** A header, then `count` conversations, the first at index `start`. */
interface Section extends Range {
  header: SidebarRow;
  start: number;
  count: number;
}

type Flag = 'isReplying' | 'isStarred' | 'isArchived' | 'isUnread' | 'hasFailed';

const ALL_TIME = { since: -Infinity, until: Infinity };
const ON_SHELF = `FROM conversation WHERE state = 'listed' AND shelf = @shelf`;
const IN_RANGE = `${ON_SHELF} AND updated_at >= @since AND updated_at < @until`;

/** The sidebar as numbered rows. It is laid out from the index alone, and only the rows asked for are read. */
export class Sidebar {
  readonly #sql: Sql;
  readonly #projects: ProjectSummary[];
  readonly #sections: Section[] = [];
  #total = 0;

  constructor(store: Store, { isArchive, closedProjects, now }: SidebarView) {
    this.#sql = store.sql;
    this.#projects = store.projects.list();
    if (!isArchive) {
      const starred = { shelf: 'starred', ...ALL_TIME } as const;
      const stars = this.#count(starred);
      if (stars > 0) this.#add({ kind: 'heading', id: 'Starred', shelf: 'starred' }, starred, stars);
      this.#add({ kind: 'projects', id: 'Projects', shelf: null }, { shelf: null, ...ALL_TIME }, 0);
      for (const project of this.#projects) this.#addProject(project, !closedProjects.includes(project.id));
    }
    this.#addDates(isArchive ? 'archived' : 'recent', now);
  }

  page(asked: number, limit: number, hold?: SidebarPlace & { index: number }): SidebarPage {
    const shift = hold ? (this.#locate(hold)?.index ?? hold.index) - hold.index : 0;
    const from = Math.max(0, Math.min(asked + shift, this.#total - limit));
    const end = from + limit;
    const rows = this.#sections.flatMap((section) => [
      ...(section.start > from && section.start <= end ? [section.header] : []),
      ...this.#read(section, from, end),
    ]);
    const hasConversations = !!this.#sql.value(`SELECT 1 FROM conversation WHERE state = 'listed'`);
    return { from, total: this.#total, rows, shift, projects: this.#projects, hasConversations };
  }

  neighbour(conversation: string | null, step: 1 | -1): { id: string; index: number } | null {
    const place = this.#sql.get<SidebarPlace>(
      'SELECT shelf, updated_at AS updatedAt, id FROM conversation WHERE id = ?',
      conversation,
    );
    const here = place && this.#locate(place);
    // In a closed project, it has no row of its own to step over.
    const target = here ? here.index + (step === 1 && here.section.count === 0 ? 0 : step) : 0;
    const filled = this.#sections.filter(({ count }) => count > 0);
    const section =
      step === 1
        ? filled.find(({ start, count }) => start + count > target)
        : filled.findLast(({ start }) => start <= target);
    if (!section) return null;
    const index = Math.max(section.start, Math.min(target, section.start + section.count - 1));
    const [row] = this.#read(section, index, index + 1);
    return row ? { id: row.id, index } : null;
  }

  #add(header: SidebarRow, range: Range, count: number): void {
    this.#sections.push({ ...range, header, start: this.#total + 1, count });
    this.#total += 1 + count;
  }

  #addProject(project: ProjectSummary, isOpen: boolean): void {
    const range = { shelf: `project:${project.id}`, ...ALL_TIME } as const;
    const count = this.#count(range);
    this.#add({ kind: 'project', ...project, shelf: range.shelf, isOpen, count }, range, isOpen ? count : 0);
  }

  #addDates(shelf: Shelf, now: number): void {
    for (let until = Infinity; ;) {
      const newest = this.#sql.value<number | null>(`SELECT max(updated_at) ${IN_RANGE}`, {
        ...ALL_TIME,
        shelf,
        until,
      });
      if (typeof newest !== 'number') return;
      const { label, since } = dateGroupOf(newest, now);
      const range = { shelf, since, until };
      this.#add({ kind: 'heading', id: label, shelf }, range, this.#count(range));
      until = since;
    }
  }

  #count(range: Range): number {
    return this.#sql.value(`SELECT count(*) ${IN_RANGE}`, range) ?? 0;
  }

  #locate({ shelf, updatedAt, id }: SidebarPlace): { section: Section; index: number } | undefined {
    const section = this.#sections.find((other) => other.shelf === shelf && other.since <= updatedAt);
    if (!section) return undefined;
    const above = this.#sql.value<number>(
      `SELECT count(*) ${ON_SHELF} AND (updated_at, id) > (@updatedAt, @id) AND updated_at < @until`,
      { shelf, updatedAt, id, until: section.until },
    );
    return { section, index: section.start + Math.min(above ?? 0, section.count) };
  }

  /** Those of its conversations whose rows are from `from` up to `end`. */
  #read({ shelf, since, until, start, count }: Section, from: number, end: number): ConversationRow[] {
    const offset = Math.max(0, from - start);
    const limit = Math.min(count, end - start) - offset;
    if (limit <= 0) return [];
    return this.#sql
      .all<Omit<ConversationRow, Flag> & Record<Flag, number>>(
        `SELECT 'conversation' AS kind, id, title, updated_at AS updatedAt, shelf, project, is_replying AS isReplying,
           is_starred AS isStarred, is_archived AS isArchived, is_unread AS isUnread, failure IS NOT NULL AS hasFailed,
           waiting_for AS waitingFor
         ${IN_RANGE} ORDER BY updated_at DESC, id DESC LIMIT @limit OFFSET @offset`,
        { shelf, since, until, limit, offset },
      )
      .map((row) => ({
        ...row,
        isReplying: !!row.isReplying,
        isStarred: !!row.isStarred,
        isArchived: !!row.isArchived,
        isUnread: !!row.isUnread,
        hasFailed: !!row.hasFailed,
      }));
  }
}
