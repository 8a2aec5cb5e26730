import type { Router } from '@orpc/server';
import type { contract } from '../../shared/contract.ts';
import { type Parts, api, withWireErrors } from './base.ts';

export function importRoutes({ imports }: Parts): Router<typeof contract.imports, object> {
  const routes = api.imports;
  return {
    run: routes.run.handler(({ input, signal }) => withWireErrors(imports.run(input.paths, input.upload, signal))),
    cancel: routes.cancel.handler(() => imports.cancel()),
    upload: routes.upload.handler(({ input }) =>
      imports.uploads.append(input.upload, input.file, input.name, input.chunk),
    ),
    discard: routes.discard.handler(({ input }) => imports.uploads.discard(input.upload)),
  };
}
