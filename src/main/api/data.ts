import type { Router } from '@orpc/server';
import type { contract } from '../../shared/contract.ts';
import { type Parts, api } from './base.ts';

type Routes = Pick<Router<typeof contract, object>, 'dialogs' | 'exports' | 'backups'>;

export function dataRoutes({ dialogs, exports, backups }: Parts): Routes {
  return {
    dialogs: { open: api.dialogs.open.handler(({ input }) => dialogs?.open(input.kind) ?? []) },
    exports: {
      save: api.exports.save.handler(({ input, signal }) => exports.save(input, signal)),
      read: api.exports.read.handler(({ input }) => exports.read(input.download, input.offset)),
    },
    backups: {
      list: api.backups.list.handler(() => backups.list()),
      create: api.backups.create.handler(() => backups.create('manual')),
      restore: api.backups.restore.handler(({ input }) => backups.restore(input.name)),
    },
  };
}
