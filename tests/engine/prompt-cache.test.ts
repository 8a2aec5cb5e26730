import { expect, test } from 'vitest';
import { NATIVE, startRig } from './rig.ts';

const DAY_MS = 24 * 60 * 60 * 1000;

test.each(NATIVE)('F: between checkpoints each request begins with the one before ($account)', async ({ account }) => {
  const read = { name: 'read', description: 'Reads', parameters: { type: 'object' }, run: () => 'A page' };
  const rig = await startRig({ account, tools: [read] });
  const conversation = await rig.seed(3);

  for (const window of ['first', 'second']) {
    rig.sim.requests.length = 0;
    await rig.say(conversation, `Begin the ${window} window`);
    rig.sim.script('turn', { toolCall: { name: 'read', arguments: {} } });
    await rig.say(conversation, 'Use the tool');
    const messages = await rig.messages(conversation);
    // In the second window, the first of these is folded away and the other is not.
    for (const { id } of [messages[window === 'first' ? 1 : 3], messages.at(-1)])
      await rig.api.pins.add({ conversation, entry: id });
    await rig.api.pins.saveNote({ conversation, text: `A note in the ${window} window` });
    await rig.say(conversation, 'After pinning');
    rig.sim.script('turn', () => {
      rig.clock.advance(DAY_MS);
      return { toolCall: { name: 'read', arguments: {} } };
    });
    await rig.say(conversation, 'Midnight passes during this turn');
    rig.clock.advance(DAY_MS);
    await rig.restart();
    await rig.say(conversation, 'And before this one');
    await rig.say(conversation, 'The last');

    const bodies = rig.sim.of('turn').map(({ body }) => JSON.stringify(body));
    expect(bodies).toHaveLength(8);
    expect(bodies.at(-1)).toContain(`A note in the ${window} window`);
    // The input is the last field, so all but its closing `]}` must come again.
    for (const [index, body] of bodies.slice(1).entries()) {
      const before = bodies[index].slice(0, -2);
      expect(body.slice(0, before.length), `request ${index + 2} of the ${window} window`).toBe(before);
    }
    expect(await rig.compact(conversation)).toMatchObject({ status: 'done' });
  }
});
