import { zstdDecompressSync } from 'node:zlib';
import { listModels, windowOf } from './catalogue.ts';
import type { Director } from './director.ts';
import type { Grants } from './grants.ts';
import { type Exchange, sendJson } from './http.ts';
import { checkInput } from './input-rules.ts';
import { inputOf, lastUserText } from './items.ts';
import { checkParameters, checkRoute } from './parameter-rules.ts';
import { Malformed, Refusal, sendRefusal } from './refusal.ts';
import { respond } from './respond.ts';
import { Meter } from './tokens.ts';
import type { Body, Credential, Kind, Options, Request } from './types.ts';

export const CODEX_PATH = '/backend-api/codex';

interface Caller {
  credential: Credential;
  organization: string;
  refusal?: Refusal;
}

/** The routes under `/v1` and the Codex backend. */
export class Api {
  /** Each valid key's organization. */
  readonly keys = new Map<string, string>();
  readonly #options: Options;
  readonly #director: Director;
  readonly #grants: Grants;
  readonly #meter: Meter;

  constructor(options: Options, director: Director, grants: Grants) {
    this.#options = options;
    this.#director = director;
    this.#grants = grants;
    this.#meter = new Meter(options.countTokens);
  }

  async handle(exchange: Exchange): Promise<void> {
    const { method, url, response } = exchange;
    const route = `${method} ${url.pathname.replace(/^\/(v1|backend-api\/codex)/, '')}`;
    const caller = this.#identify(exchange);
    if (/^POST \/responses(\/compact|\/input_tokens)?$/.test(route)) return this.#responses(exchange, caller);
    if (route !== 'GET /models') return sendRefusal(response, new Refusal(404, 'Not Found'), caller.credential);
    if (caller.refusal) return sendRefusal(response, caller.refusal, caller.credential);
    sendJson(response, 200, listModels(caller.credential, this.#options));
  }

  #identify({ url, headers }: Exchange): Caller {
    const token = headers.authorization?.replace(/^Bearer /, '') ?? '';
    const access = this.#grants.access(token);
    const tokenCredential = access?.grant.credential ?? 'api-key';
    const credential = url.pathname.startsWith(CODEX_PATH)
      ? 'codex'
      : tokenCredential === 'chatgpt'
        ? 'chatgpt'
        : 'api-key';
    const organization = access?.grant.user.accountId ?? this.keys.get(token);
    const refuse = (status: number, message: string, code?: string): Caller => ({
      credential,
      organization: '',
      refusal: new Refusal(status, message, code),
    });
    if (!organization || credential !== tokenCredential) {
      return credential === 'codex'
        ? refuse(401, 'Unauthorized')
        : refuse(401, 'Incorrect API key provided.', 'invalid_api_key');
    }
    if (access?.expired) return refuse(401, 'The authentication token has expired.', 'token_expired');
    if (access && !access.mayUsePlan)
      return refuse(403, 'Use of the plan was not granted.', 'subscription_sharing_user_not_eligible');
    return { credential, organization };
  }

  async #responses(exchange: Exchange, caller: Caller): Promise<void> {
    const { url, headers, raw, response, closed } = exchange;
    const request: Request = {
      kind: 'turn',
      credential: caller.credential,
      organization: caller.organization,
      path: url.pathname,
      headers,
      body: { model: '', input: [] },
      bytes: raw.length,
      inputTokens: 0,
      cachedTokens: 0,
      closed,
    };
    const onlyCounts = url.pathname.endsWith('/input_tokens');
    const refusal = this.#admit(request, raw, caller, onlyCounts);
    if (!onlyCounts) this.#director.record(request);
    if (refusal) {
      request.status = refusal.status;
      request.refusal = refusal.message;
      if (refusal instanceof Malformed) this.#director.malformed.push(request);
      return sendRefusal(response, refusal, request.credential);
    }
    if (onlyCounts)
      return sendJson(response, 200, { object: 'response.input_tokens', input_tokens: request.inputTokens });
    request.cachedTokens = this.#meter.cache(request);
    const { reply, pause } = this.#director.direct(request, this.#options.reply);
    await respond({ request, response, reply, pause, meter: this.#meter, options: this.#options });
  }

  /** Fills in the request from its body, and says why if it must be refused. */
  #admit(request: Request, raw: Buffer, caller: Caller, onlyCounts: boolean): Refusal | undefined {
    try {
      const json = request.headers['content-encoding'] === 'zstd' ? zstdDecompressSync(raw) : raw;
      request.body = JSON.parse(json.toString()) as Body;
      request.kind = kindOf(request);
      if (caller.refusal) return caller.refusal;
      checkRoute(request);
      checkParameters(request);
      checkInput(request);
      request.inputTokens = this.#meter.input(request.body);
    } catch (error) {
      // Anything else thrown here comes from a body that is not JSON, or has a value of the wrong type.
      return error instanceof Refusal ? error : new Malformed(`The body could not be read: ${String(error)}`);
    }
    if (onlyCounts || request.inputTokens <= windowOf(request.body.model, this.#options)) return undefined;
    return new Refusal(400, 'Your input exceeds the context window of this model.', 'context_length_exceeded');
  }
}

function kindOf({ path, headers, body }: Request): Kind {
  if (path.endsWith('/compact')) return 'v1';
  if (inputOf(body).at(-1)?.type === 'compaction_trigger') return 'v2';
  if (body.context_management) return 'in-stream';
  if (body.instructions?.startsWith('Write a title')) return 'title';
  const declared = /"request_kind":\s*"compaction"/.test(String(headers['x-codex-turn-metadata']));
  return declared || lastUserText(body).startsWith('Write a handoff summary') ? 'summary' : 'turn';
}
