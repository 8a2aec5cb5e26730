import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { PleatError, type Problem, fromProblem, messageOf } from '../../../shared/errors.ts';
import type { ServerList } from '../../../shared/tools.ts';
import { stampOf, writeJson } from '../../settings/json.ts';
import type { Tool } from '../tool.ts';
import { type ConfigFile, parseConfig } from './config.ts';
import { Server, type ServerHost } from './server.ts';

/** The servers of `mcp.json`, which people also edit by hand, so each use looks whether it has changed. */
export class McpServers {
  readonly #path: string;
  readonly #host: ServerHost;
  #file: ConfigFile = { mcpServers: {} };
  #stamp = '';
  #problem: Problem | null = null;
  #servers: Server[] = [];
  #retired: Promise<unknown> = Promise.resolve();
  #isClosed = false;

  constructor(dataFolder: string, host: ServerHost) {
    this.#path = join(dataFolder, 'mcp.json');
    this.#host = host;
  }

  /** It starts nothing. */
  tools(): Tool[] {
    return this.#read().flatMap((server) => server.tools);
  }

  /** Starts the idle servers. Returns something to wait for only if one of them has never listed its tools. */
  start(): Promise<unknown> | undefined {
    const awaited = this.#read().flatMap((server) => {
      const started = server.start();
      return server.isAwaited ? [started] : [];
    });
    return awaited.length > 0 ? Promise.all(awaited) : undefined;
  }

  list(): ServerList {
    void this.start();
    return { path: this.#path, servers: this.#servers.map((server) => server.summary()), problem: this.#problem };
  }

  get(name: string): Server {
    const server = this.#read().find((each) => each.name === name);
    if (!server) throw new PleatError('not-found', 'That server is no longer in mcp.json.');
    return server;
  }

  add(json: string): void {
    let added: ConfigFile['mcpServers'];
    try {
      added = parseConfig(Buffer.from(json)).mcpServers;
    } catch (error) {
      throw new PleatError('invalid-input', 'That JSON has a mistake.', messageOf(error));
    }
    if (Object.keys(added).length === 0) throw new PleatError('invalid-input', 'That JSON names no server.');
    this.#save(added);
  }

  remove(name: string): void {
    const server = this.get(name);
    this.#save({ [name]: undefined });
    for (const tool of server.summary().tools) if (tool.isAllowed) server.setAllowed(tool.name, false);
  }

  setEnabled(name: string, isEnabled: boolean): void {
    this.#save({ [name]: { ...this.get(name).config, disabled: isEnabled ? undefined : true } });
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.#replace([]);
    await this.#retired;
  }

  #save(changes: Partial<ConfigFile['mcpServers']>): void {
    this.#read();
    if (this.#problem) throw fromProblem(this.#problem);
    const file = { ...this.#file, mcpServers: { ...this.#file.mcpServers, ...changes } };
    writeJson(this.#path, file);
    this.#read();
  }

  /** In order of name. While the file is malformed, they are the last good ones. */
  #read(): Server[] {
    const stamp = stampOf(this.#path);
    if (stamp === this.#stamp || this.#isClosed) return this.#servers;
    this.#stamp = stamp;
    try {
      this.#file = parseConfig(stamp ? readFileSync(this.#path) : new Uint8Array());
      this.#problem = null;
    } catch (error) {
      const message = 'mcp.json has a mistake, so it is not in use. Correct it or delete it.';
      this.#problem = { code: 'settings', message, detail: messageOf(error) };
    }
    this.#replace(
      Object.entries(this.#file.mcpServers)
        .sort(([a], [b]) => (a < b ? -1 : 1))
        .map(
          ([name, config]) =>
            this.#servers.find((server) => server.name === name && isDeepStrictEqual(server.config, config)) ??
            new Server(name, config, this.#host),
        ),
    );
    this.#host.onChange();
    return this.#servers;
  }

  #replace(servers: Server[]): void {
    const gone = this.#servers.filter((server) => !servers.includes(server));
    this.#servers = servers;
    this.#retired = Promise.all([this.#retired, ...gone.map((server) => server.close())]);
  }
}
