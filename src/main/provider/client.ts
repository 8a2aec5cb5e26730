import { setImmediate as nextTask } from 'node:timers/promises';
import type { OpenAI } from 'openai';
import type { ResponseCompactParams, ResponseCreateParamsStreaming } from 'openai/resources/responses/responses';
import { PleatError, hasCode } from '../../shared/errors.ts';
import type { PlanLimit } from '../../shared/models.ts';
import { unlessAborted } from '../runtime/abort.ts';
import type { Clock } from '../runtime/clock.ts';
import { mapInSlices } from '../runtime/pace.ts';
import { decodeBody, encodeBody } from './body.ts';
import { compressing } from './compress.ts';
import type { Credential } from './credential.ts';
import { type Failure, ProviderError, cutShort, refusal, unreachable } from './errors.ts';
import { parseItem, parseUsage } from './items.ts';
import { readLimits } from './limits.ts';
import type { Request } from './request.ts';
import { type Result, type StreamListener, readStream } from './stream.ts';
import { Watch } from './watch.ts';

/** The Codex backend lists the models that this version of its own client could use. */
const CODEX_PROTOCOL_VERSION = '0.177.4';
const TURN_STATE = 'x-codex-turn-state';
const JSON_BODY = { 'content-type': 'application/json' };

type LimitsListener = (account: string, limits: PlanLimit[]) => void;

interface Exchange {
  client: OpenAI;
  signal: AbortSignal;
  toError(this: void, failure: Failure): Error;
  onAlive(this: void): void;
}

let loading: Promise<typeof import('openai')> | undefined;

/** On first use, to keep it out of start-up, and in a task of its own, which it fills. */
async function loadSdk(): Promise<typeof import('openai')> {
  await nextTask();
  return nextTask(await import('openai'));
}

/** Speaks the Responses API through the SDK, and turns every way of failing into a PleatError. */
export class Provider {
  readonly #fetch: typeof fetch;
  readonly #version: string;
  readonly #clock: Clock;
  readonly #onLimits: LimitsListener | undefined;
  /** The Codex backend wants its routing state back within a turn. A turn's requests share one signal. */
  readonly #turnStates = new WeakMap<AbortSignal, string>();

  constructor(fetcher: typeof fetch, version: string, clock: Clock, onLimits?: LimitsListener) {
    this.#fetch = fetcher;
    this.#version = version;
    this.#clock = clock;
    this.#onLimits = onLimits;
  }

  stream(
    credential: Credential,
    { body, headers, sharedWindow }: Request,
    turn: AbortSignal,
    listener?: StreamListener,
  ): Promise<Result> {
    return this.#call(credential, turn, async ({ client, signal, toError, onAlive }) => {
      const sent = credential.kind === 'codex' ? this.#turnStates.get(turn) : undefined;
      const { data: events, response } = await client.responses
        .create(body as ResponseCreateParamsStreaming, {
          body: await encodeBody(body, signal),
          headers: { ...headers, ...JSON_BODY, [TURN_STATE]: sent },
          signal,
        })
        .withResponse();
      const state = sent ?? response.headers.get(TURN_STATE);
      if (state) this.#turnStates.set(turn, state);
      return readStream(events, listener, toError, onAlive, sharedWindow);
    });
  }

  compact(credential: Credential, { body, headers }: Request, signal: AbortSignal): Promise<Result> {
    return this.#call(credential, signal, async ({ client, signal }) => {
      const response = await client.responses
        .compact(body as ResponseCompactParams, {
          body: await encodeBody(body, signal),
          headers: { ...headers, ...JSON_BODY },
          signal,
        })
        .asResponse();
      const reply = (await decodeBody(response, signal)) as { output?: unknown; usage?: unknown } | null;
      const output: unknown[] = Array.isArray(reply?.output) ? reply.output : [];
      const items = await mapInSlices(output, parseItem, signal);
      return { items: items.filter((item) => item !== undefined), usage: parseUsage(reply?.usage) };
    });
  }

  listModels(credential: Credential, signal?: AbortSignal, path = '/models'): Promise<unknown> {
    const query = credential.kind === 'codex' ? { client_version: CODEX_PROTOCOL_VERSION } : undefined;
    return this.#call(credential, signal, ({ client, signal }) => client.get(path, { query, signal, timeout: 15_000 }));
  }

  /** A key may be barred from listing models, and a server may have no list. Neither makes the key wrong. */
  async checkKey(credential: Credential, signal?: AbortSignal): Promise<void> {
    try {
      await this.listModels(credential, signal);
    } catch (error) {
      if (!(error instanceof ProviderError)) throw error;
      if (error.status === 404) {
        const message = `There is no API at ${credential.baseUrl}. Check the base URL: it usually ends in /v1.`;
        throw new PleatError('invalid-input', message, error.detail);
      }
      if (error.code === 'unauthorized' && !error.detail?.includes('Missing scopes')) {
        const message = `${new URL(credential.baseUrl).host} did not accept this API key. Check it and paste it again.`;
        throw new PleatError('unauthorized', message, error.detail);
      }
    }
  }

  #fetchFor({ kind, account }: Credential): typeof fetch {
    if (kind !== 'codex') return kind === 'chatgpt' ? compressing(this.#fetch) : this.#fetch;
    return async (url, init) => {
      const response = await this.#fetch.call(undefined, url, init);
      const limits = readLimits(response.headers);
      if (account && limits.length > 0) this.#onLimits?.(account, limits);
      return response;
    };
  }

  async #call<T>(
    credential: Credential,
    signal: AbortSignal | undefined,
    send: (exchange: Exchange) => Promise<T>,
  ): Promise<T> {
    const token = await unlessAborted(credential.token(), signal);
    try {
      return await this.#exchange(credential, token, signal, send);
    } catch (error) {
      if (!hasCode(error, 'unauthorized')) throw error;
      const renewed = await unlessAborted(credential.token(token), signal);
      if (renewed === token) throw error;
      return this.#exchange(credential, renewed, signal, send);
    }
  }

  async #exchange<T>(
    credential: Credential,
    token: string,
    outer: AbortSignal | undefined,
    send: (exchange: Exchange) => Promise<T>,
  ): Promise<T> {
    const sdk = await (loading ??= loadSdk());
    outer?.throwIfAborted();
    const watch = new Watch(this.#clock, credential.baseUrl);
    const abort = (): void => watch.end();
    const fetcher = this.#fetchFor(credential);
    outer?.addEventListener('abort', abort);
    const toError = (failure: Failure): Error => refusal(failure, credential, token);
    try {
      // The SDK has no option to ignore this, and would send its headers, even a key, to every account's endpoint.
      delete process.env.OPENAI_CUSTOM_HEADERS;
      const client = new sdk.OpenAI({
        // The SDK wants a key even where the server does not.
        apiKey: token || 'none',
        baseURL: credential.baseUrl,
        adminAPIKey: null,
        organization: null,
        project: null,
        maxRetries: 0,
        logLevel: 'off',
        fetch: async (url, init) => watch.measure(await fetcher(url, init)),
        fetchOptions: { redirect: 'error' },
        defaultHeaders: {
          'user-agent': `pleat/${this.#version}`,
          ...(credential.kind === 'codex' && { originator: 'pleat', 'chatgpt-account-id': credential.chatGptAccount }),
        },
      });
      return await send({ client, signal: watch.signal, toError, onAlive: () => watch.noteEvent() });
    } catch (error) {
      outer?.throwIfAborted();
      watch.signal.throwIfAborted();
      if (error instanceof PleatError) throw error;
      if (error instanceof sdk.APIConnectionError) throw unreachable(error, credential, token);
      if (error instanceof sdk.APIError) throw toError(error as Failure);
      if (error instanceof SyntaxError)
        throw new PleatError('invalid-result', 'The server sent something unreadable. Check its base URL.');
      throw cutShort(error instanceof Error ? error.message : undefined);
    } finally {
      watch.close();
      outer?.removeEventListener('abort', abort);
    }
  }
}
