import { type Choice, PleatError, type Problem, toProblem } from '../../shared/errors.ts';
import { assistantMessage, attachmentsOf, inputMessage } from '../history/items.ts';
import { type Services, publishConversation } from '../services.ts';
import { viewOf } from './resolve.ts';
import { requireRoom } from './room.ts';
import { titleFrom, writeTitle } from './titles.ts';
import { Turn } from './turn.ts';
import { Unsaved } from './unsaved.ts';
import type { Jobs } from '../compaction/jobs.ts';
import { continueOnKey } from '../compaction/recovery.ts';
import { restore } from '../compaction/undo.ts';
import { discardUnfinishedForks } from '../store/fork.ts';
import { dequeue, enqueue } from './queue.ts';

const INTERRUPTED: Problem = { code: 'interrupted', message: 'Pleat was closed before the reply was complete.' };
const NOT_SAVED: Problem = { code: 'interrupted', message: 'The reply stopped because it could not be saved.' };

/** Starts and stops turns, one to a conversation, and moves between branches. */
export class Chat {
  readonly unsaved: Unsaved;
  readonly #services: Services;
  readonly #jobs: Jobs;
  readonly #turns = new Map<string, { turn: Turn; ended: Promise<void> }>();
  readonly #closing = new AbortController();

  constructor(services: Services, jobs: Jobs) {
    this.#services = services;
    this.#jobs = jobs;
    this.unsaved = new Unsaved(services);
  }

  /** Closes what the last process left open, keeping its text. */
  settleInterrupted(): void {
    const { store } = this.#services;
    store.write(() => {
      for (const { conversation, id, item } of store.entries.streaming())
        store.entries.finish(conversation, id, item, 'failed');
      store.attempts.settleInterrupted();
      discardUnfinishedForks(store);
      for (const id of store.conversations.replying()) {
        this.#keepWayBack(id, 'failed');
        store.conversations.update(id, { isReplying: false, waitingFor: null, failure: INTERRUPTED, isUnread: true });
      }
    });
  }

  send(conversation: string, text: string, replacing?: number, files: number[] = []): void {
    this.#start(conversation, () => {
      this.#addMessage(conversation, text, files, replacing);
      if (replacing === undefined) this.#services.store.conversations.saveDraft(conversation, '');
    });
  }

  sendOrQueue(conversation: string, text: string, files: number[] = []): void {
    const { store } = this.#services;
    if (!this.#turns.has(conversation) || !(text.trim() || files.length > 0))
      return this.send(conversation, text, undefined, files);
    store.write(() => {
      const attached = store.draftFiles.parts(files);
      requireRoom(this.#services, store.conversations.get(conversation), attached);
      enqueue(store, conversation, { text, files: attached.map(({ key, name }) => ({ key, name })) });
      for (const key of files) store.draftFiles.setQueued(key, true);
      store.conversations.saveDraft(conversation, '');
    });
    publishConversation(this.#services, conversation);
  }

  sendQueued(conversation: string): void {
    this.#start(conversation, () => {
      const { text, files } = dequeue(this.#services.store, conversation);
      this.#addMessage(
        conversation,
        text,
        files.map(({ key }) => key),
      );
    });
  }

  unqueue(conversation: string, message: string, isTakenBack = false): void {
    const { store } = this.#services;
    store.write(() => {
      for (const { key } of dequeue(store, conversation, message).files) {
        if (isTakenBack) store.draftFiles.setQueued(key, false);
        else store.draftFiles.remove(key);
      }
    });
    publishConversation(this.#services, conversation);
  }

  /** A turn that broke off after a tool goes on from there, so that the tool does not run twice. */
  retry(conversation: string, entry?: number): void {
    const { branches } = this.#services.store;
    this.#start(conversation, () => {
      const from = entry === undefined ? branches.head(conversation) : branches.get(conversation, entry);
      if (entry === undefined && from?.kind === 'output') return;
      const start = branches.turnStart(from);
      if (!start) throw new PleatError('invalid-input', 'There is no message to answer yet.');
      if (start.id !== branches.head(conversation)?.id) branches.moveHead(conversation, start.id);
    });
  }

  /** Goes on with the turn that stopped to ask. */
  choose(conversation: string, choice: Choice): void {
    const { store, settings } = this.#services;
    if (!store.conversations.get(conversation).failure?.choices?.includes(choice)) {
      throw new PleatError('not-found', 'That is no longer on offer.');
    }
    const act = (): void => {
      const head = store.branches.head(conversation);
      if (head?.kind === 'assistant' && head.parent !== null) store.branches.moveHead(conversation, head.parent);
      if (choice === 'redo')
        this.#jobs.overrule(conversation, () => restore(store, viewOf(this.#services, conversation)));
      if (choice === 'use-key') continueOnKey(this.#services, conversation);
      if (choice === 'use-chatgpt')
        settings.save({ ...settings.current, compaction: { ...settings.current.compaction, useChatGPT: true } });
    };
    this.#start(conversation, act, choice);
  }

  showVersion(conversation: string, entry: number, index: number): void {
    const { branches } = this.#services.store;
    this.#requireIdle(conversation);
    const sibling = branches.siblings(conversation, branches.get(conversation, entry).id)[index];
    if (sibling === undefined) throw new PleatError('not-found', 'There is no such version of this message.');
    this.showBranchOf(conversation, sibling);
  }

  showBranchOf(conversation: string, entry: number): void {
    const { store, events } = this.#services;
    if (!store.branches.has(conversation, entry)) throw new PleatError('not-found', 'That message is no longer here.');
    if (this.#turns.has(conversation)) {
      const advice = 'Wait for the reply that is being written, or stop it, to go there.';
      throw new PleatError('busy', `That message is on another branch. ${advice}`);
    }
    this.unsaved.save(conversation);
    store.write(() => {
      store.branches.moveHead(conversation, store.branches.newestLeaf(conversation, entry));
      store.conversations.update(conversation, { failure: null });
    });
    events.publish({ type: 'history', conversation });
    publishConversation(this.#services, conversation);
  }

  async stop(conversation: string): Promise<void> {
    const running = this.#turns.get(conversation);
    running?.turn.stop();
    await running?.ended;
  }

  liveText(conversation: string, entry: number): string | undefined {
    return this.#turns.get(conversation)?.turn.reply?.liveText(entry);
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.stopAll();
  }

  async stopAll(): Promise<void> {
    await Promise.all([...this.#turns.keys()].map((conversation) => this.stop(conversation)));
    this.unsaved.letGo();
  }

  #addMessage(conversation: string, text: string, files: number[], replacing?: number): void {
    const { store, clock } = this.#services;
    if (!text.trim() && files.length === 0) throw new PleatError('invalid-input', 'Type a message first.');
    const edited = replacing === undefined ? undefined : store.branches.get(conversation, replacing);
    if (edited && edited.kind !== 'user')
      throw new PleatError('invalid-input', 'Only your own messages can be edited.');
    const item = inputMessage('user', text.toWellFormed());
    if (!text.trim()) item.content = [];
    const attached = store.draftFiles.parts(files);
    requireRoom(this.#services, store.conversations.get(conversation), attached);
    item.content.unshift(...attached.map(({ part }) => part));
    // An edit changes the words, and keeps the files.
    const [original] = edited ? store.entries.range(conversation, edited.depth, edited.depth) : [];
    if (original) item.content.unshift(...attachmentsOf(original.item));
    store.entries.add(conversation, { item, parent: edited?.parent, createdAt: clock.now() });
    for (const key of files) store.draftFiles.remove(key);
    if (!store.conversations.get(conversation).title)
      store.conversations.update(conversation, { title: titleFrom(text.trim() || (attached[0]?.name ?? '')) });
  }

  /** Sends the next queued message if the turn ended well. Otherwise the windows hear that the replying is over. */
  #goOn(id: string): void {
    const { store, events } = this.#services;
    const conversation = store.conversations.find(id);
    if (!conversation) return;
    if (conversation.failure || conversation.queue.length === 0)
      return events.publish({ type: 'reply-ended', conversation });
    try {
      this.sendQueued(id);
    } catch (error) {
      this.#end(id, toProblem(error));
    }
  }

  #requireIdle(conversation: string): void {
    this.#services.store.conversations.get(conversation);
    if (this.#turns.has(conversation))
      throw new PleatError('busy', 'A reply is still being written. Wait for it, or stop it.');
    this.unsaved.save(conversation);
  }

  /** The change to history and the mark of a running turn reach the disk together, before any request leaves. */
  #start(conversation: string, changeHistory: () => void, choice?: Choice): void {
    const { store, clock, events } = this.#services;
    this.#requireIdle(conversation);
    store.write(() => {
      changeHistory();
      store.conversations.update(conversation, {
        isReplying: true,
        isArchived: false,
        failure: null,
        updatedAt: clock.now(),
      });
    });
    events.publish({ type: 'history', conversation });
    publishConversation(this.#services, conversation);
    const turn = new Turn(this.#services, this.#jobs, conversation, choice);
    const ended = turn.run().then(
      () => {
        this.#end(conversation, null);
        if (this.#closing.signal.aborted) return;
        turn.prepareAhead();
        writeTitle(this.#services, conversation, this.#closing.signal).catch(() => {});
        this.#goOn(conversation);
      },
      (error: unknown) => {
        const stopped = this.#closing.signal.aborted ? INTERRUPTED : null;
        this.#end(conversation, turn.signal.aborted ? stopped : toProblem(error));
        if (!turn.signal.aborted) this.#goOn(conversation);
      },
    );
    // A damaged database can fail even the reads that follow a turn, and that must not end the process.
    this.#turns.set(conversation, { turn, ended: ended.catch(console.error) });
  }

  /** A retry that brought nothing ends on an empty version, from which the earlier ones can be reached. */
  #keepWayBack(conversation: string, status: 'failed' | 'stopped'): void {
    const { store, clock } = this.#services;
    const head = store.branches.head(conversation);
    const child = head && store.branches.firstChild(head);
    if (!head || child === undefined) return;
    const newest = store.branches.place(store.branches.siblings(conversation, child).at(-1) ?? child);
    const isEmpty = newest?.kind === 'assistant' && newest.storedTokens === head.storedTokens;
    if (isEmpty && store.branches.firstChild(newest) === undefined) store.branches.moveHead(conversation, newest.id);
    else store.entries.add(conversation, { item: assistantMessage(''), status, createdAt: clock.now() });
  }

  #end(id: string, failure: Problem | null): void {
    const { store, events } = this.#services;
    const { reply, signal } = this.#turns.get(id)?.turn ?? {};
    this.#turns.delete(id);
    const save = (cause: Problem | null): void => {
      reply?.end('failed');
      store.write(() => {
        this.#keepWayBack(id, cause ? 'failed' : 'stopped');
        const isUnread = !signal?.aborted || cause !== null;
        store.conversations.update(id, { isReplying: false, waitingFor: null, failure: cause, isUnread });
      });
    };
    try {
      save(failure);
    } catch (error) {
      // By the time that this is saved, the disk's trouble is over.
      const later = failure?.code !== 'storage' ? failure : reply?.isWhole ? null : NOT_SAVED;
      this.unsaved.hold(id, { reply, save: () => save(later) }, error);
    }
    events.publish({ type: 'history', conversation: id });
    publishConversation(this.#services, id);
  }
}
