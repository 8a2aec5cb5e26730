import { expect, test } from 'vitest';
import { UNDO_LAPSE_MS } from '../../src/shared/limits.ts';
import { openStore } from '../../src/main/store/store.ts';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { startRig } from './rig.ts';

test('a purge does not wait for a long reader, and clears the log once that has gone', async () => {
  const rig = await startRig();
  const conversation = await rig.seed(40, (turn) => [`zanzibar ${turn}`, 'word '.repeat(200)]);
  const reader = openStore(rig.dataFolder, 'command');
  reader.sql.holdSnapshot();
  reader.conversations.get(conversation);

  await rig.api.conversations.delete({ conversation });
  rig.clock.advance(UNDO_LAPSE_MS);
  await expect.poll(() => rig.store.sql.value('SELECT count(*) FROM conversation'), { timeout: 4000 }).toBe(0);
  const logSize = () => statSync(join(rig.dataFolder, 'pleat.db-wal')).size;
  expect(logSize()).toBeGreaterThan(0);

  reader.close();
  await expect.poll(logSize, { timeout: 4000 }).toBe(0);
  expect(rig.disk()).not.toContain('zanzibar');
});
