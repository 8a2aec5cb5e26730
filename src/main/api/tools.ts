import { type EngineRouter, type Parts, api } from './base.ts';

export function toolRoutes({ mcp, approvals }: Parts): EngineRouter['tools'] {
  const routes = api.tools;
  return {
    list: routes.list.handler(() => mcp.list()),
    add: routes.add.handler(({ input }) => mcp.add(input.json)),
    remove: routes.remove.handler(({ input }) => mcp.remove(input.server)),
    setEnabled: routes.setEnabled.handler(({ input }) => mcp.setEnabled(input.server, input.isEnabled)),
    restart: routes.restart.handler(({ input }) => mcp.get(input.server).restart()),
    revoke: routes.revoke.handler(({ input }) => mcp.get(input.server).setAllowed(input.tool, false)),
    decide: routes.decide.handler(({ input }) => approvals.decide(input.approval, input.decision)),
  };
}
