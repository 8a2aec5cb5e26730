import { randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import { assistantMessage, inputMessage } from '../../src/main/history/items.ts';
import { type Rig, startRig } from './rig.ts';

const MIB = 1024 * 1024;

/** Adds turns of prose with a picture of about 270 kB that does not compress, as real ones do not. */
function addPictures(rig: Rig, conversation: string, count: number) {
  const createdAt = rig.clock.now();
  for (let turn = 0; turn < count; turn++) {
    const item = inputMessage('user', 'Look at how this cloth is folded. '.repeat(60));
    const image_url = `data:image/png;base64,${randomBytes(200_000).toString('base64')}`;
    item.content.push({ type: 'input_image', image_url, detail: 'auto' });
    rig.store.entries.add(conversation, { item, createdAt });
    rig.store.entries.add(conversation, { item: assistantMessage('It is a box pleat. '.repeat(300)), createdAt });
  }
}

test('B15: large bodies go as zstd, also side by side, and arrive whole', async () => {
  const rig = await startRig({ account: 'chatgpt' });
  const conversations = [await rig.create(), await rig.create()];
  for (const conversation of conversations) addPictures(rig, conversation, 8);
  await Promise.all(conversations.map((conversation) => rig.say(conversation, 'Which is the oldest?')));

  expect(rig.sim.requests).toHaveLength(2);
  for (const { headers, body, bytes } of rig.sim.requests) {
    expect(headers['content-encoding']).toBe('zstd');
    expect(bytes).toBeGreaterThan(MIB);
    expect(bytes).toBeLessThan(JSON.stringify(body).length * 0.8);
    const stored = rig.store.entries.range(body.prompt_cache_key!, 0).map((entry) => entry.item);
    expect(body.input.filter((item) => item.role === 'user')).toEqual(stored.filter((item) => item.role === 'user'));
  }
});

test('B15: a refusal for size is an overflow, and the next window compacts before it gets that large', async () => {
  const rig = await startRig({ account: 'chatgpt' });
  const tooLarge = ({ bytes }) => (bytes > 2 * MIB ? { error: { status: 413, message: 'Too large.' } } : undefined);
  for (const kind of ['turn', 'in-stream', 'summary'] as const) rig.sim.always(kind, tooLarge);
  const conversation = await rig.create();
  const grow = async () => {
    addPictures(rig, conversation, 1);
    await rig.say(conversation, 'And this one?');
    await rig.jobEnded(conversation);
  };
  const checkpoints = () => rig.history(conversation).checkpoints.length;
  const refused = () => rig.sim.requests.filter((request) => request.status === 413);

  for (let turn = 0; turn < 12 && checkpoints() === 0; turn++) await grow();
  expect(checkpoints()).toBeGreaterThan(0);
  expect(refused().filter((request) => request.kind === 'turn')).toHaveLength(1);

  const before = { checkpoints: checkpoints(), refusals: refused().length };
  for (let turn = 0; turn < 12; turn++) await grow();
  expect(checkpoints()).toBeGreaterThan(before.checkpoints);
  expect(refused()).toHaveLength(before.refusals);
}, 30_000);
