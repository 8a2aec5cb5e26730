import type { IncomingHttpHeaders } from 'node:http';

export type Kind = 'turn' | 'title' | 'v1' | 'v2' | 'in-stream' | 'summary';
export type Credential = 'api-key' | 'codex' | 'chatgpt';

export interface Part {
  type: string;
  text?: string;
  refusal?: string;
  [field: string]: unknown;
}

export interface Item {
  type?: string;
  id?: string;
  role?: string;
  content?: string | Part[];
  summary?: Part[];
  encrypted_content?: string;
  call_id?: string;
  name?: string;
  arguments?: string;
  output?: string | Part[];
  tools?: Tool[];
  [field: string]: unknown;
}

export interface Tool {
  type: string;
  name?: string;
  tools?: Tool[];
  [field: string]: unknown;
}

export interface Body {
  model: string;
  /** As sent. An API key may also send a string; `inputOf` reads both. */
  input: Item[];
  instructions?: string;
  tools?: Tool[];
  reasoning?: { effort?: string; summary?: string };
  context_management?: { type: string; compact_threshold: number }[];
  prompt_cache_key?: string;
  [parameter: string]: unknown;
}

export interface Request {
  kind: Kind;
  credential: Credential;
  /** 'A', 'B', or a ChatGPT account's id. Empty when the credential was not accepted. */
  organization: string;
  path: string;
  headers: IncomingHttpHeaders;
  body: Body;
  /** The body's size on the wire, after any compression. */
  bytes: number;
  inputTokens: number;
  cachedTokens: number;
  status?: number;
  /** Why the simulator refused it, unless a script told it to. */
  refusal?: string;
  closed: Promise<'finished' | 'aborted'>;
}

export interface ScriptedError {
  status: number;
  code?: string;
  type?: string;
  message?: string;
  headers?: Record<string, string>;
  /** Anything else, such as `resets_at`, goes into the error body. */
  [field: string]: unknown;
}

/** How to answer one request. Fields combine, and what is left out keeps its default. */
export interface Reply {
  text?: string;
  reasoning?: string;
  toolCall?: { name: string; arguments: string | object };
  /** Searches first, if the request offers web search, and cites the pages at the end of the text. */
  search?: { query: string; pages: { title: string; url: string }[] };
  refusal?: string;
  incomplete?: 'max_output_tokens' | 'content_filter';
  error?: ScriptedError;
  /** Ends a 200 stream with `response.failed` and this code, after `text` if that is given. */
  failed?: string;
  cut?: 'close' | 'reset';
  /** Where to cut. 'text', the default, follows the last delta or the compacting event. */
  after?: 'headers' | 'reasoning' | 'text' | 'item';
  compactionItems?: number;
  extraMessage?: boolean;
  compactionTokens?: number;
  forget?: boolean;
  usage?: { input_tokens?: number; output_tokens?: number; cache_write_tokens?: number };
  /** The tier that served it, where that is not the one asked for. */
  serviceTier?: string;
}

export type Behaviour = Reply | ((request: Request) => Reply | undefined);

export interface Options {
  contextWindow?: number;
  windows?: Record<string, number>;
  port?: number;
  deltaDelayMs?: number;
  /** Answers whatever is not scripted; returning nothing leaves it to the default model. */
  reply?: (request: Request) => Reply | undefined;
  countTokens?: (text: string) => number;
}
