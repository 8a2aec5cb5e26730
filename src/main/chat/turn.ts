import { type Choice, PleatError, hasCode } from '../../shared/errors.ts';
import { prepareAhead } from '../compaction/ahead.ts';
import { type EffectiveRequest, overheadTokens, recordUsage } from '../compaction/effective-request.ts';
import type { Jobs } from '../compaction/jobs.ts';
import { Policy } from '../compaction/policy.ts';
import { shedEncrypted } from '../compaction/recovery.ts';
import type { Item } from '../history/items.ts';
import { countItems, sumTokens } from '../history/tokens.ts';
import { Budget, withRetries } from '../provider/retries.ts';
import { unlessAborted } from '../runtime/abort.ts';
import { type Services, publishConversation } from '../services.ts';
import { readContextInSlices } from '../store/context.ts';
import { noteToolsRefused } from '../tools/refusal.ts';
import { Reply } from './reply.ts';
import { preambleOf, turnRequest } from './request.ts';
import { resolve } from './resolve.ts';
import { runToolCall } from './tool-call.ts';

export function stillReplying(): PleatError {
  return new PleatError('busy', 'A reply is still being written. Wait for it, or stop it.');
}

/** Answers the head of a conversation: a request, then the tools that it calls, until the model has no more to call. */
export class Turn {
  readonly #services: Services;
  readonly #jobs: Jobs;
  readonly #conversation: string;
  readonly #controller = new AbortController();
  readonly #budget = new Budget();
  readonly #policy: Policy;
  #waitingFor: string | null = null;
  /** Where its first request's output ended, which ties its rounds' usage together. */
  #firstEntry: number | undefined;
  reply: Reply | undefined;

  constructor(services: Services, jobs: Jobs, conversation: string, choice?: Choice) {
    this.#services = services;
    this.#jobs = jobs;
    this.#conversation = conversation;
    this.#policy = new Policy(services, jobs, {
      signal: this.signal,
      budget: this.#budget,
      choice: choice === 'compact' || choice === 'skip' ? choice : undefined,
      resolve: () => ({ ...resolve(services, conversation), omitsPins: choice === 'without-pins' }),
      waitFor: (words) => this.#waitFor(words),
    });
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  stop(): void {
    this.#controller.abort();
  }

  async run(): Promise<void> {
    const { access } = resolve(this.#services, this.#conversation);
    await unlessAborted(this.#services.models.discover(access), this.#controller.signal);
    const starting = this.#services.mcp.start();
    if (starting) {
      this.#waitFor('Starting tools…');
      await unlessAborted(starting, this.signal);
    }
    const caller = { conversation: this.#conversation, signal: this.signal, waitFor: this.#waitFor.bind(this) };
    for (;;) {
      const output = await this.#requestUntilAccepted();
      const calls = output.filter((item) => item.type === 'function_call');
      if (calls.length === 0) return;
      for (const call of calls) await runToolCall(this.#services, call, caller);
    }
  }

  /** Called once the turn has ended well. Whatever stops it here will be met, and told, at the limit. */
  prepareAhead(): void {
    try {
      prepareAhead(this.#services, this.#jobs, resolve(this.#services, this.#conversation), this.#budget);
    } catch (error) {
      if (!(error instanceof PleatError)) throw error;
    }
  }

  /** Each round makes the context smaller or plainer, and spends from the budget, so it ends. */
  async #requestUntilAccepted(): Promise<Item[]> {
    for (;;) {
      const effective = await this.#policy.makeRoom();
      try {
        const output = await this.#request(effective);
        this.#policy.noteAccepted();
        return output;
      } catch (error) {
        if (this.reply?.lastEntry !== undefined) throw error;
        if (hasCode(error, 'overflow')) this.#policy.noteOverflow(effective, error);
        else if (hasCode(error, 'no-tools') && effective.options.tools.length > 0)
          noteToolsRefused(this.#services, effective.access.identity, effective.options.model.id);
        else if (!hasCode(error, 'encrypted-rejected') || !shedEncrypted(this.#services, effective)) throw error;
      }
    }
  }

  async #request(effective: EffectiveRequest): Promise<Item[]> {
    const { store, clock, provider } = this.#services;
    const { access, options } = effective;
    const { credential, identity } = access;
    const { signal } = this;
    const { checkpoint, parts } = await readContextInSlices(store, { ...effective, identity }, clock.now(), signal);
    const request = turnRequest(store, effective, { checkpoint, parts });
    const reply = (this.reply = new Reply(this.#services, effective));
    const attempt = (): ReturnType<typeof provider.stream> => {
      this.#waitFor(null);
      return provider.stream(credential, request, signal, reply);
    };
    try {
      const { items, usage, cutOff } = await withRetries(attempt, {
        clock,
        signal,
        budget: this.#budget,
        canRetry: () => !reply.hasOutput,
        onRetry: ({ code }) =>
          this.#waitFor(code === 'network' ? 'Reconnecting…' : 'The server is busy. Trying again…'),
      });
      const estimate = overheadTokens(options) + sumTokens(parts) + countItems(items);
      // The pages that a search read are paid for as input, but the next request will not hold them.
      const measuresContext = !items.some((item) => item.type === 'web_search_call');
      recordUsage(this.#services, effective, usage, {
        purpose: 'turn',
        entry: reply.lastEntry,
        turn: (this.#firstEntry ??= reply.lastEntry),
        checkpoint: checkpoint?.id,
        estimate: measuresContext ? estimate : undefined,
        preamble: preambleOf(this.#services.store, effective, reply.lastEntry),
      });
      if (cutOff) throw cutOff;
      reply.end('done');
      const hasAnswer = reply.hasText || items.some((item) => item.type === 'function_call');
      if (!hasAnswer) throw new PleatError('invalid-result', 'The model sent an empty reply. Try again.');
      return items;
    } catch (error) {
      try {
        reply.end(signal.aborted ? 'stopped' : 'failed');
      } catch {
        // The first error is the one to tell. Ending the turn saves the reply, or holds it.
      }
      throw error;
    }
  }

  #waitFor(waitingFor: string | null): void {
    if (waitingFor === this.#waitingFor) return;
    this.#waitingFor = waitingFor;
    this.#services.store.conversations.update(this.#conversation, { waitingFor });
    publishConversation(this.#services, this.#conversation);
  }
}
