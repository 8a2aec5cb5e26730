import { type EngineRouter, type Parts, api, withWireErrors } from './base.ts';

export function importRoutes({ imports }: Parts): EngineRouter['imports'] {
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

export function dataRoutes({
  dialogs,
  exports,
  backups,
}: Parts): Pick<EngineRouter, 'dialogs' | 'exports' | 'backups'> {
  return {
    dialogs: { open: api.dialogs.open.handler(({ input }) => dialogs?.open(input.kind) ?? []) },
    exports: { save: api.exports.save.handler(({ input, signal }) => exports.save(input, signal)) },
    backups: {
      list: api.backups.list.handler(() => backups.list()),
      create: api.backups.create.handler(() => backups.create('manual')),
      restore: api.backups.restore.handler(({ input }) => backups.restore(input.name)),
    },
  };
}
