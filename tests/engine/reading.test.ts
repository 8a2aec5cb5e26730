import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { startRig } from './rig.ts';

test('the outline is a window on the prompts and checkpoints of the branch', async () => {
  const rig = await startRig();
  const conversation = await rig.seed(6);
  const outline = async (depth: number, older: number, newer: number) => {
    const { landmarks, hasOlder, hasNewer } = await rig.api.reading.outline({ conversation, depth, older, newer });
    return [hasOlder, ...landmarks.map(({ text }) => text), hasNewer];
  };
  const idAt = (depth: number) => rig.store.branches.at(conversation, depth)!.id;
  await rig.compact(conversation, { upTo: idAt(3) });
  expect(await outline(4, 1, 1)).toEqual([true, 'question 2', '4 messages compacted', 'question 3', true]);
  expect(await outline(0, 5, 1)).toEqual([false, 'question 1', true]);

  await rig.api.chat.send({ conversation, text: 'edited', replacing: idAt(8) });
  await rig.replyEnded(conversation);
  rig.store.sql.run(`UPDATE entry SET status = 'deleted' WHERE id = ?`, idAt(6));
  expect(await outline(1e9, 2, 5)).toEqual([true, '4 messages compacted', 'question 3', 'edited', false]);
});

test('a remote image is judged by its content and size', async () => {
  const png = readFileSync('build/icon.png');
  const files = {
    '/png': png,
    '/svg': '<svg xmlns="http://www.w3.org/2000/svg"/>',
    '/huge': Buffer.concat([png], 20_000_001),
  };
  const server = createServer(({ url }, response) =>
    response
      .writeHead(url! in files ? 200 : 404, { 'content-type': url === '/png' ? 'text/html' : 'image/png' })
      .end(files[url!]),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  const { api } = await startRig();
  const load = (url: string) => api.reading.image({ url });

  expect(await load(`http://${host}/png`)).toMatchObject({ type: 'image/png', size: png.length });
  await expect(load(`http://${host}/svg`)).rejects.toThrow('not a PNG');
  await expect(load(`http://${host}/huge`)).rejects.toThrow('over 20 MB');
  await expect(load(`http://${host}/gone`)).rejects.toThrow('error 404');
  for (const url of [`http://me:secret@${host}/png`, 'data:image/png,', 'png'])
    await expect(load(url)).rejects.toThrow('only from web addresses');
});
