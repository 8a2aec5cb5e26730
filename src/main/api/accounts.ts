import { type EngineRouter, type Parts, api, withWireErrors } from './base.ts';

export function accountRoutes(parts: Parts): EngineRouter['accounts'] {
  const { accounts } = parts;
  const routes = api.accounts;
  return {
    list: routes.list.handler(() => accounts.list()),
    addKey: routes.addKey.handler(({ input, signal }) => accounts.addKey(input, signal)),
    signIn: routes.signIn.handler(({ input, signal = new AbortController().signal }) =>
      withWireErrors(accounts.signIn(input.method, signal, input.account)),
    ),
    setDefault: routes.setDefault.handler(({ input }) => accounts.setDefault(input.account)),
    remove: routes.remove.handler(({ input }) => accounts.remove(input.account)),
  };
}
