import { type Choice, PleatError, type Problem, toProblem } from '../../shared/errors.ts';
import type { Jobs } from '../compaction/jobs.ts';
import { continueOnKey } from '../compaction/recovery.ts';
import { restore } from '../compaction/undo.ts';
import { type Services, publishConversation, publishHistory } from '../services.ts';
import { INTERRUPTED, keepWayBack } from './interruptions.ts';
import { addMessage } from './message.ts';
import { dequeue, enqueue } from './queue.ts';
import { viewOf } from './resolve.ts';
import { writeTitle } from './titles.ts';
import { Turn, stillReplying } from './turn.ts';
import { Unsaved } from './unsaved.ts';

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

  send(conversation: string, text: string, replacing?: number, files: number[] = []): void {
    this.#start(conversation, () => {
      addMessage(this.#services, conversation, text, files, replacing);
      if (replacing === undefined) this.#services.store.conversations.saveDraft(conversation, '');
    });
  }

  sendOrQueue(conversation: string, text: string, files: number[] = []): void {
    if (!this.#turns.has(conversation) || !(text.trim() || files.length > 0))
      return this.send(conversation, text, undefined, files);
    enqueue(this.#services, conversation, text, files);
    publishConversation(this.#services, conversation);
  }

  sendQueued(conversation: string): void {
    this.#start(conversation, () => {
      const { text, files } = dequeue(this.#services.store, conversation);
      addMessage(
        this.#services,
        conversation,
        text,
        files.map(({ key }) => key),
      );
    });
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
    const { store } = this.#services;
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
    publishHistory(this.#services, conversation);
  }

  async stop(conversation: string): Promise<void> {
    const running = this.#turns.get(conversation);
    running?.turn.stop();
    await running?.ended;
  }

  liveText(conversation: string, entry: number): string | undefined {
    return this.#turns.get(conversation)?.turn.reply?.liveText(entry);
  }

  /** Writes the replies, ended or not, and names each that the disk refuses. */
  flush(): string[] {
    const streaming = [...this.#turns].flatMap(([id, { turn }]) => (turn.reply?.flush() === false ? [id] : []));
    return [...this.unsaved.flush(), ...streaming].map((id) => {
      try {
        return `A reply in “${this.#services.store.conversations.get(id).title}”`;
      } catch {
        // A damaged database must not keep Pleat from quitting.
        return 'A reply';
      }
    });
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.stopAll();
  }

  async stopAll(): Promise<void> {
    await Promise.all([...this.#turns.keys()].map((conversation) => this.stop(conversation)));
    this.unsaved.letGo();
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
    if (this.#turns.has(conversation)) throw stillReplying();
    this.unsaved.save(conversation);
  }

  /** The change to history and the mark of a running turn reach the disk together, before any request leaves. */
  #start(conversation: string, changeHistory: () => void, choice?: Choice): void {
    const { store, clock } = this.#services;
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
    publishHistory(this.#services, conversation);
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

  #end(id: string, failure: Problem | null): void {
    const { store } = this.#services;
    const { reply, signal } = this.#turns.get(id)?.turn ?? {};
    this.#turns.delete(id);
    const save = (cause: Problem | null): void => {
      reply?.end('failed');
      store.write(() => {
        keepWayBack(this.#services, id, cause ? 'failed' : 'stopped');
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
    publishHistory(this.#services, id);
  }
}
