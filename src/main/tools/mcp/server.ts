import { PleatError, type Problem } from '../../../shared/errors.ts';
import type { ServerState, ServerSummary } from '../../../shared/tools.ts';
import { TOOL_DENIED } from '../../history/items.ts';
import { cutMiddle } from '../../history/retention.ts';
import type { ToolSpec } from '../../provider/request.ts';
import { unlessAborted } from '../../runtime/abort.ts';
import type { Clock } from '../../runtime/clock.ts';
import type { Meta } from '../../store/meta.ts';
import type { CallContext, Tool } from '../tool.ts';
import { type ServerConfig, hideSecrets } from './config.ts';
import type { Connection, Surroundings } from './connection.ts';
import { digest, resultText, toSpecs, wireName } from './conversion.ts';

const DEFAULT_TIMEOUT_SECONDS = 60;
const MAX_RESULT_TOKENS = 16_000;
const MAX_RESULT_SHARE = 0.25;
const SHOWN_LENGTH = 2000;

export interface ServerHost extends Surroundings {
  clock: Clock;
  meta: Meta;
  onChange(): void;
}

/** One entry of mcp.json. A changed entry is a new Server. */
export class Server {
  readonly name: string;
  readonly config: ServerConfig;
  readonly #host: ServerHost;
  /** Approvals and the list of tools belong to this, so that another program under the same name inherits neither. */
  readonly #key: string;
  #state: ServerState;
  #problem: Problem | null = null;
  #connection: Connection | undefined;
  /** Aborted when the present run of the server ends. */
  #run = new AbortController();
  #started: Promise<void> | undefined;
  #closed: Promise<unknown> = Promise.resolve();
  #specs: ToolSpec[] | undefined;
  /** As last listed, even before this launch: a server that is slow or dead does not change the prompt. */
  tools: readonly Tool[] = [];

  constructor(name: string, config: ServerConfig, host: ServerHost) {
    this.name = name;
    this.config = config;
    this.#host = host;
    this.#key = digest(name, config.command, config.args, config.cwd, config.url);
    this.#state = config.disabled ? 'disabled' : 'idle';
    this.#offer(host.meta.get<ToolSpec[]>(`mcp-tools:${this.#key}`));
  }

  /** Whether a request made now would lack its tools. */
  get isAwaited(): boolean {
    return this.#state === 'starting' && !this.#specs;
  }

  /** Starts it unless it has been started. It never rejects: the state tells how it went. */
  start(): Promise<void> {
    if (this.#state === 'idle') this.#started = this.#connect();
    return this.#started ?? Promise.resolve();
  }

  restart(): void {
    if (this.#state === 'disabled') throw new PleatError('invalid-input', `Turn ${this.name} on first.`);
    this.#end('idle');
    void this.start();
  }

  async close(): Promise<void> {
    this.#end('disabled');
    await this.#closed;
  }

  setAllowed(tool: string, isAllowed: boolean): void {
    this.#host.meta.set(this.#approvalKey(tool), isAllowed);
    this.#host.onChange();
  }

  summary(): ServerSummary {
    const { command, args = [], url } = this.config;
    return {
      name: this.name,
      target: this.#hide(url?.replace(/[?#].*/s, '') ?? [command, ...args].join(' ')),
      state: this.#state,
      problem: this.#problem,
      tools: (this.#specs ?? []).map(({ name, description }) => ({
        name,
        description,
        isAllowed: this.#isAllowed(name),
      })),
    };
  }

  async #connect(): Promise<void> {
    const { signal } = (this.#run = new AbortController());
    this.#state = 'starting';
    this.#host.onChange();
    const lose = (reason: string): void => {
      if (!signal.aborted) this.#end(this.#state === 'running' ? 'stopped' : 'failed', reason);
    };
    // A first start may have to download the server, however quick its calls should be.
    const seconds = Math.max(this.config.timeout ?? 0, DEFAULT_TIMEOUT_SECONDS);
    const callOff = this.#host.clock.after(seconds * 1000, () => lose(`It did not start within ${seconds} s.`));
    try {
      const { Connection, refusedHandshake } = await import('./connection.ts');
      const open = (mode: 'legacy' | 'auto'): ReturnType<Connection['open']> => {
        signal.throwIfAborted();
        this.#closed = Promise.allSettled([this.#closed, this.#connection?.close()]);
        this.#connection = new Connection(
          this.config,
          this.#host,
          {
            onTools: (tools) => signal.aborted || this.#learn(toSpecs(tools)),
            onLost: (error) => lose(withCause(error)),
          },
          mode,
        );
        return unlessAborted(this.#connection.open(), signal);
      };
      // Negotiating starts a program twice, and waits for one that ignores the question, so it comes second.
      const tools = await open('legacy').catch((error: unknown) => {
        if (refusedHandshake(error)) return open('auto');
        throw error;
      });
      this.#state = 'running';
      this.#learn(toSpecs(tools));
    } catch (error) {
      const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT';
      const missing = `The command “${this.config.command}” or its folder was not found. Try its full path.`;
      lose(isMissing ? missing : withCause(error));
    } finally {
      callOff();
    }
  }

  #end(state: ServerState, reason?: string): void {
    const connection = this.#connection;
    const detail = this.#hide(connection?.stderr ?? '').trim();
    this.#problem = reason
      ? { code: 'settings', message: this.#hide(reason).slice(0, SHOWN_LENGTH), detail: detail.slice(-SHOWN_LENGTH) }
      : null;
    this.#state = state;
    this.#connection = undefined;
    this.#run.abort();
    this.#closed = Promise.allSettled([this.#closed, connection?.close()]);
    this.#host.onChange();
  }

  #learn(listed: ToolSpec[]): void {
    const json = JSON.stringify(listed, (_, value: unknown) => (typeof value === 'string' ? this.#hide(value) : value));
    const specs = JSON.parse(json) as ToolSpec[];
    this.#host.meta.set(`mcp-tools:${this.#key}`, specs);
    this.#offer(specs);
    this.#host.onChange();
  }

  #offer(specs: ToolSpec[] | undefined): void {
    this.#specs = specs;
    this.tools = (this.config.disabled ? [] : (specs ?? [])).map((spec) => ({
      ...spec,
      name: wireName(this.name, spec.name),
      run: (input, context) => this.#approveAndCall(spec.name, input, context),
    }));
  }

  async #approveAndCall(tool: string, input: unknown, { ask, signal, window }: CallContext): Promise<string> {
    if (typeof input !== 'object' || !input || Array.isArray(input))
      throw new Error('The arguments must be a JSON object.');
    // A lost session is the usual fate of an HTTP server, as after sleep, and a new one starts no program.
    if (this.config.url && this.#problem) this.restart();
    if (this.#problem) throw this.#unavailable();
    if (!this.#isAllowed(tool)) {
      const decision = await ask({ server: this.name, tool, input: JSON.stringify(input) });
      if (decision === 'deny') return TOOL_DENIED;
      if (decision === 'always') this.setAllowed(tool, true);
    }
    await unlessAborted(this.start(), signal);
    const { text, isError } = await this.#call(tool, input as Record<string, unknown>, signal);
    const output = cutMiddle(this.#hide(text), Math.min(MAX_RESULT_TOKENS, Math.floor(window * MAX_RESULT_SHARE)));
    if (isError) throw new Error(output);
    return output;
  }

  async #call(
    tool: string,
    input: Record<string, unknown>,
    stop: AbortSignal,
  ): Promise<{ text: string; isError?: boolean }> {
    const connection = this.#connection;
    if (!connection) throw this.#unavailable();
    const run = this.#run.signal;
    const seconds = this.config.timeout ?? DEFAULT_TIMEOUT_SECONDS;
    const timer = new AbortController();
    const callOff = this.#host.clock.after(seconds * 1000, () => timer.abort());
    try {
      const result = await connection.call(tool, input, AbortSignal.any([stop, run, timer.signal]));
      return { text: resultText(result), isError: result.isError };
    } catch (error) {
      if (run.aborted) throw this.#unavailable();
      const late = `The server “${this.name}” gave no result within ${seconds} s, and was told to cancel.`;
      return { text: timer.signal.aborted ? late : withCause(error), isError: true };
    } finally {
      callOff();
    }
  }

  #unavailable(): Error {
    const reason = this.#problem?.message ?? 'It was turned off, changed or restarted.';
    return new Error(`The server “${this.name}” has stopped. ${reason} It can be restarted in Settings, under Tools.`);
  }

  #isAllowed(tool: string): boolean {
    return this.#host.meta.get(this.#approvalKey(tool)) === true;
  }

  #approvalKey(tool: string): string {
    return `mcp-allowed:${digest(this.#key, tool)}`;
  }

  #hide(text: string): string {
    return hideSecrets(this.config, text);
  }
}

function withCause(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return error.cause instanceof Error ? `${error.message} (${error.cause.message}).` : error.message;
}
