import { PleatError } from '../../shared/errors.ts';
import { UNDO_LAPSE_MS } from '../../shared/limits.ts';
import type { DeletionImpact } from '../../shared/turns.ts';
import type { Jobs } from '../compaction/jobs.ts';
import { isMessage } from '../history/entries.ts';
import { type EntryItem, textOf } from '../history/items.ts';
import { type Services, publishHistory } from '../services.ts';
import { type Deletion, applyDeletion, planDeletion, undoDeletion } from '../store/deletion.ts';
import { titleFrom } from './titles.ts';
import { stillReplying } from './turn.ts';

interface Undo {
  deletion: Deletion;
  title: string | undefined;
  callOff: () => void;
}

/** Deletes turns. The last deletion in each conversation can be undone for a short while. */
export class Deleting {
  readonly #services: Services;
  readonly #jobs: Jobs;
  readonly #purgeAfterLapse: (conversation: string) => void;
  readonly #undos = new Map<string, Undo>();

  constructor(services: Services, jobs: Jobs, purgeAfterLapse: (conversation: string) => void) {
    this.#services = services;
    this.#jobs = jobs;
    this.#purgeAfterLapse = purgeAfterLapse;
  }

  impact(conversation: string, entry: number): DeletionImpact {
    const { checkpoints, pins, recallResults } = this.#plan(conversation, entry);
    const shown = checkpoints.filter(({ state }) => state !== 'piece' && state !== 'prepared');
    return { checkpoints: shown.length, pins: pins.length, recallResults: recallResults.length };
  }

  delete(conversation: string, entry: number): void {
    const { store, clock } = this.#services;
    const { title } = this.#requireIdle(conversation);
    const deletion = this.#plan(conversation, entry);
    // A job that has ended would offer to undo or apply what is about to go.
    this.#jobs.dismiss(conversation);
    // A running one's request holds the text, and so would its result.
    this.#jobs.cancel(conversation, new PleatError('interrupted', 'A turn was deleted'));
    const isQuotedInTitle = deletion.entries.some(
      ({ kind, item }) => isMessage(kind) && titleFrom(textOf(JSON.parse(item) as EntryItem)) === title,
    );
    store.write(() => {
      applyDeletion(store, conversation, deletion);
      store.conversations.update(conversation, { failure: null, title: isQuotedInTitle ? '' : undefined });
    });
    this.#undos.get(conversation)?.callOff();
    const callOff = clock.after(UNDO_LAPSE_MS, () => this.#undos.delete(conversation));
    this.#purgeAfterLapse(deletion.holder);
    this.#undos.set(conversation, { deletion, title: isQuotedInTitle ? title : undefined, callOff });
    publishHistory(this.#services, conversation);
  }

  undo(conversation: string): void {
    const { store } = this.#services;
    const undo = this.#undos.get(conversation);
    if (!undo) throw new PleatError('not-found', 'It is too late to undo that.');
    const { title } = this.#requireIdle(conversation);
    this.#jobs.dismiss(conversation);
    this.#jobs.cancel(conversation, new PleatError('interrupted', 'A turn was put back'));
    store.write(() => {
      undoDeletion(store, conversation, undo.deletion);
      if (!title) store.conversations.update(conversation, { title: undo.title });
    });
    undo.callOff();
    this.#undos.delete(conversation);
    publishHistory(this.#services, conversation);
  }

  /** For a quit or a restore, after which the rows in memory must not go back. */
  forget(): void {
    for (const { callOff } of this.#undos.values()) callOff();
    this.#undos.clear();
  }

  #plan(conversation: string, entry: number): Deletion {
    const { store } = this.#services;
    const place = store.branches.get(conversation, entry);
    // A deleted turn has no start of its own, so the turn before it would go instead.
    if (store.entries.range(conversation, place.depth, place.depth)[0]?.status === 'deleted')
      throw new PleatError('not-found', 'That turn has been deleted already.');
    return planDeletion(
      store,
      conversation,
      store.branches.turnStart(place) ?? store.branches.at(conversation, 0) ?? place,
    );
  }

  #requireIdle(id: string): { title: string } {
    const conversation = this.#services.store.conversations.get(id);
    if (conversation.isReplying) throw stillReplying();
    return conversation;
  }
}
