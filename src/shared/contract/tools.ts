import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import { DECISIONS, type ServerList } from '../tools.ts';

const server = z.object({ server: z.string() });

export const tools = {
  /** Reads mcp.json anew, and starts the servers that have not been needed yet. `tools` events follow. */
  list: oc.output(type<ServerList>()),
  /** Takes the usual `mcpServers` JSON. A server replaces the one of its name. */
  add: oc.input(z.object({ json: z.string().max(100_000, 'That text is over 100,000 characters.') })),
  remove: oc.input(server),
  setEnabled: oc.input(server.extend({ isEnabled: z.boolean() })),
  restart: oc.input(server),
  /** Makes a tool ask again. */
  revoke: oc.input(server.extend({ tool: z.string() })),
  decide: oc.input(z.object({ approval: z.string(), decision: z.enum(DECISIONS) })),
};
