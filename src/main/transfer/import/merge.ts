import { MAX_TITLE_LENGTH } from '../../../shared/limits.ts';
import { countItems } from '../../history/tokens.ts';
import type { Place } from '../../store/branches.ts';
import { hasDeletedUpTo } from '../../store/deletion.ts';
import { type EntryRecord, toRecord } from '../../store/entries.ts';
import {
  type Known,
  createHidden,
  findKnown,
  publish,
  readSources,
  setCheckpointSource,
} from '../../store/importing.ts';
import type { Store } from '../../store/store.ts';
import type { ImportedCheckpoint, ImportedConversation } from '../imported.ts';
import { refusal } from './limits.ts';

const MOVED_ON = 'It was replying, or was deleted meanwhile. Import it again.';

/** Refuses what would break the tree, before any of it is written. */
function check({ entries, checkpoints, head, createdAt, updatedAt }: ImportedConversation): void {
  const seen = new Set<string>();
  for (const { source, parent } of entries) {
    if (seen.has(source)) throw refusal('Two of its messages have the same id.');
    if (parent !== null && !seen.has(parent))
      throw refusal('A message’s parent is missing, or the parents form a cycle.');
    seen.add(source);
  }
  if ([head, ...checkpoints.map(({ anchor }) => anchor)].some((source) => source !== null && !seen.has(source))) {
    throw refusal('It refers to a message that it does not hold.');
  }
  const times = [createdAt, updatedAt, ...[...entries, ...checkpoints].map((part) => part.createdAt)];
  if (!times.every(Number.isSafeInteger)) throw refusal('One of its times is not a time.');
}

/** What one conversation adds to the store. It is worked out with no lock held, and then written a step at a time. */
export class Merge {
  readonly known: Known | undefined;
  readonly hasChanges: boolean;
  readonly bytes: number;
  readonly id: string;
  messages = 0;
  readonly #store: Store;
  readonly #imported: ImportedConversation;
  readonly #title: string;
  readonly #ids: ReturnType<typeof readSources>;
  readonly #records: { source: string; parent: string | null; record: EntryRecord }[];
  readonly #checkpoints: ImportedCheckpoint[];
  readonly #isHeadNew: boolean;
  #isCreated = false;
  #written = 0;
  #last: Place | undefined;

  constructor(store: Store, imported: ImportedConversation) {
    check(imported);
    this.#store = store;
    this.#imported = imported;
    this.#title = imported.title.slice(0, MAX_TITLE_LENGTH).toWellFormed();
    const known = (this.known = findKnown(store, imported.source));
    this.id = known?.id ?? crypto.randomUUID();
    const ids = (this.#ids = known ? readSources(store, known.id) : { entries: new Map(), checkpoints: new Map() });
    this.#records = imported.entries
      .filter(({ source }) => !ids.entries.has(source))
      .map((entry) => ({ source: entry.source, parent: entry.parent, record: toRecord(entry, entry.source) }));
    this.#checkpoints = imported.checkpoints.filter(({ source }) => !ids.checkpoints.has(source));
    this.#isHeadNew = imported.head !== null && !ids.entries.has(imported.head);
    this.bytes = this.#records.reduce((sum, { record }) => sum + record.json.length, 0);
    this.hasChanges = !known || this.#records.length + this.#checkpoints.length > 0 || this.#takesTitle(known);
  }

  /** Writes entries until the deadline, inside a batch. Returns whether all are written. */
  writeEntries(deadline: number): boolean {
    const { branches, entries } = this.#store;
    this.#requireIdle();
    if (!this.known && !this.#isCreated)
      createHidden(this.#store, this.id, this.#imported.source, this.#imported.createdAt);
    this.#isCreated = true;
    for (let next; (next = this.#records[this.#written]); this.#written++) {
      if (performance.now() > deadline) return false;
      const parentId = next.parent === null ? null : (this.#ids.entries.get(next.parent) ?? null);
      const parent = parentId === this.#last?.id ? this.#last : branches.place(parentId);
      this.#last = entries.insert(this.id, parent, next.record);
      this.#ids.entries.set(next.source, this.#last.id);
      this.messages += this.#last.totalMessages - (parent?.totalMessages ?? 0);
    }
    // Nobody sees a new conversation yet, so its checkpoints need not arrive together.
    for (let next; !this.known && (next = this.#checkpoints[0]); this.#checkpoints.shift()) {
      if (performance.now() > deadline) return false;
      this.#addCheckpoint(this.id, next);
    }
    return true;
  }

  /** In the batch that wrote the last entry. */
  finish(): void {
    const { id } = this;
    const {
      head,
      updatedAt,
      model,
      effort,
      instructions,
      transcriptMode,
      recallsPastFresh,
      searchesWeb,
      reasoningFloor,
      project,
      isStarred,
      isArchived,
    } = this.#imported;
    const known = this.#requireIdle();
    for (const checkpoint of this.#checkpoints) this.#addCheckpoint(id, checkpoint);
    // A later import leaves the pins alone, or it would bring back those that the user has removed.
    if (!known) this.#addPins();
    const headId = head === null ? undefined : this.#ids.entries.get(head);
    if (headId !== undefined && (!known || this.#takesHead(known))) this.#store.branches.moveHead(id, headId);
    const title = this.#title;
    if (!known && reasoningFloor)
      this.#store.conversations.setReasoningFloor(id, this.#ids.entries.get(reasoningFloor) ?? 0);
    if (!known)
      return publish(this.#store, id, title, {
        title,
        updatedAt,
        model,
        effort,
        verbosity: this.#imported.verbosity,
        serviceTier: this.#imported.serviceTier,
        instructions,
        transcriptMode,
        recallsPastFresh,
        searchesWeb,
        project: project && this.#store.projects.add(project),
        isStarred,
        isArchived,
      });
    const renamed = this.#takesTitle(known) ? title : undefined;
    publish(this.#store, id, renamed ?? known.sourceTitle, {
      title: renamed,
      updatedAt: Math.max(updatedAt, known.updatedAt),
    });
  }

  /** The conversation as it is now: the user may have acted since the last batch. */
  #requireIdle(): Known | undefined {
    const now = this.known && findKnown(this.#store, this.#imported.source);
    if (this.known && (!now || now.isReplying)) throw refusal(MOVED_ON);
    return now;
  }

  #takesTitle({ title, sourceTitle, updatedAt }: Known): boolean {
    return title === sourceTitle && title !== this.#title && this.#imported.updatedAt > updatedAt;
  }

  /** Never off something that was said in Pleat and that the export does not have. */
  #takesHead({ headSource, isHeadImported, updatedAt }: Known): boolean {
    if (headSource === null) return true;
    const isNewer = this.#imported.updatedAt > updatedAt;
    if (!this.#imported.entries.some(({ source }) => source === headSource)) return !!isHeadImported && isNewer;
    return this.#isHeadNew || isNewer;
  }

  #addPins(): void {
    const idOf = (source: string | null): number | undefined => this.#ids.entries.get(source ?? '');
    for (const pin of this.#imported.pins ?? [])
      this.#store.pins.add(this.id, { ...pin, entry: idOf(pin.entry) ?? null, after: idOf(pin.after) ?? 0 });
  }

  #addCheckpoint(conversation: string, imported: ImportedCheckpoint): void {
    const { branches, checkpoints, attachments } = this.#store;
    const anchor = branches.place(this.#ids.entries.get(imported.anchor) ?? null);
    if (!anchor) return;
    // An export from before a turn was deleted would bring its text back inside a checkpoint.
    if (this.known && imported.strategy !== 'fresh' && hasDeletedUpTo(this.#store, conversation, anchor.depth)) return;
    const previous = checkpoints.get(this.#ids.checkpoints.get(imported.previous ?? '') ?? 0);
    const freed = previous ? (branches.place(previous.anchor)?.totalTokens ?? 0) - previous.tokensAfter : 0;
    const id = checkpoints.add(conversation, {
      ...imported,
      anchor: anchor.id,
      previous: previous?.id ?? null,
      edits: this.#ids.checkpoints.get(imported.edits ?? ''),
      windowNumber: imported.windowNumber ?? (previous?.windowNumber ?? 0) + 1,
      state: imported.state ?? 'applied',
      isMidTurn: imported.isMidTurn ?? false,
      cuts: imported.cuts ?? {},
      tokensBefore: imported.tokensBefore ?? anchor.totalTokens - freed,
      tokensAfter: imported.tokensAfter ?? countItems(imported.items),
      madeBy: imported.madeBy ?? null,
      inputHash: imported.inputHash ?? '',
      textOffset: imported.textOffset ?? 0,
    });
    setCheckpointSource(this.#store, id, imported.source);
    for (const item of imported.items) attachments.markUsed(conversation, item);
    this.#ids.checkpoints.set(imported.source, id);
  }
}
