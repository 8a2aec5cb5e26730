/** The only module that loads the MCP SDK. It is imported when a server is first needed. */
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { Readable } from 'node:stream';
import {
  type CallToolResult,
  Client,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  StreamableHTTPClientTransport,
  type Tool,
  type Transport,
  UnsupportedProtocolVersionError,
} from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { unlessAborted } from '../../runtime/abort.ts';
import type { ServerConfig } from './config.ts';

const ENDED = 'Its process ended.';
const GOODBYE_MS = 1000;
const KEPT_STDERR_LENGTH = 32_000;
/** The longest that a timer can wait. The caller keeps the time, on the engine's clock. */
const NO_TIMEOUT = { timeout: 2 ** 31 - 1 };

export interface Surroundings {
  version: string;
  fetch: typeof fetch;
  /** What every server's process inherits. */
  env: Record<string, string>;
}

interface Listener {
  onTools(tools: Tool[]): void;
  onLost(error: unknown): void;
}

/** Whether the server may have turned down the handshake because it speaks only MCP's stateless revision. */
export function refusedHandshake(error: unknown): boolean {
  return error instanceof UnsupportedProtocolVersionError || (error instanceof SdkHttpError && error.status === 400);
}

/** One run of a server's process, or one session at its address. */
export class Connection {
  readonly #client: Client;
  readonly #transport: Transport;
  readonly #listener: Listener;
  #isChecking = false;
  stderr = '';

  constructor(
    config: ServerConfig,
    { version, fetch, env }: Surroundings,
    listener: Listener,
    mode: 'legacy' | 'auto',
  ) {
    const { command = '', args, cwd = '', url, headers } = config;
    this.#listener = listener;
    this.#client = new Client(
      { name: 'pleat', version },
      {
        // The SDK's diagnostics may quote a secret.
        logger: {},
        versionNegotiation: { mode },
        listChanged: { tools: { onChanged: (_, tools) => tools && listener.onTools(tools) } },
      },
    );
    if (url) {
      this.#transport = new StreamableHTTPClientTransport(new URL(url), {
        requestInit: { headers },
        // Many servers send `/mcp` on to `/mcp/`. The headers never go to another origin.
        redirectPolicy: 'same-origin',
        fetch: (address, init) => fetch(String(address), { ...init, redirect: 'manual' }),
      });
      return;
    }
    const transport = (this.#transport = new StdioClientTransport({
      command,
      args,
      cwd: resolve(homedir(), cwd),
      env: { ...env, ...config.env },
      stderr: 'pipe',
    }));
    (transport.stderr as Readable).setEncoding('utf8').on('data', (text: string) => {
      this.stderr = (this.stderr + text).slice(-KEPT_STDERR_LENGTH);
    });
  }

  async open(): Promise<Tool[]> {
    await this.#client.connect(this.#transport, NO_TIMEOUT).catch((error: unknown) => {
      throw error instanceof SdkError && error.code === SdkErrorCode.ConnectionClosed ? new Error(ENDED) : error;
    });
    if (this.#transport instanceof StreamableHTTPClientTransport) this.#client.onerror = () => void this.#check();
    else this.#client.onclose = () => this.#listener.onLost(new Error(ENDED));
    return (await this.#client.listTools(undefined, NO_TIMEOUT)).tools;
  }

  /** Aborting tells the server to cancel. */
  call(name: string, input: Record<string, unknown>, signal: AbortSignal): Promise<CallToolResult> {
    return this.#client.callTool({ name, arguments: input }, { ...NO_TIMEOUT, signal });
  }

  async close(): Promise<void> {
    if (this.#transport instanceof StreamableHTTPClientTransport) {
      // Closing alone would leave the session open on the server.
      await unlessAborted(this.#transport.terminateSession(), AbortSignal.timeout(GOODBYE_MS)).catch(() => {});
    }
    await this.#transport.close();
  }

  /** HTTP has no connection whose end would tell, so after an error we ask whether the server is still there. */
  async #check(): Promise<void> {
    if (this.#isChecking) return;
    this.#isChecking = true;
    try {
      await (this.#client.getProtocolEra() === 'modern' ? this.#client.discover() : this.#client.ping());
    } catch (error) {
      const isBusy = error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout;
      if (!isBusy && !(error instanceof ProtocolError)) this.#listener.onLost(error);
    }
    this.#isChecking = false;
  }
}
