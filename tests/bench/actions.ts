// What a user does, as calls through the contract. Each leaves the conversation fit for the next.
import type { Host } from './host.ts';
import { Prose, wordOfRank } from './prose.ts';

interface Scene extends Pick<Host, 'api' | 'sim' | 'conversation'> {
  host: Host;
  round: number;
  /** Times one part, where the rest only sets the scene. */
  time(part: () => unknown): Promise<void>;
}

const page = ({ api, conversation }: Scene, range = {}) => api.transcript.page({ conversation, limit: 50, ...range });
const question = ({ round }: Scene) => new Prose(round).question();

/** A depth that both lengths have, and another in each round. */
const early = ({ round }: Scene) => 100 + ((round * 53) % 1500);

async function switchAt(scene: Scene, entry: number) {
  const { api, conversation, time } = scene;
  const { depth } = await api.transcript.reveal({ conversation, entry });
  await api.transcript.showVersion({ conversation, entry, index: 0 });
  const other = (await page(scene, { after: depth - 1, limit: 1 })).rows[0].id;
  await time(async () => {
    await api.transcript.showVersion({ conversation, entry: other, index: 1 });
    await page(scene);
  });
}

async function deleteTurn({ api, conversation, time }: Scene, entry: number) {
  await api.turns.impact({ conversation, entry });
  await time(() => api.turns.delete({ conversation, entry }));
  await api.turns.undoDelete({ conversation });
}

export const ACTIONS: Record<string, (scene: Scene) => Promise<unknown>> = {
  Open: ({ host }) => host.open(),
  'Page back': (scene) => page(scene, { before: early(scene) }),
  async Jump(scene) {
    const { api, conversation, host } = scene;
    const entry = await host.promptAt(early(scene));
    await scene.time(async () => page(scene, { after: (await api.transcript.reveal({ conversation, entry })).depth }));
  },
  Meter: ({ api, conversation }) => api.conversations.meter({ conversation }),
  async 'Toggle, and back'(scene) {
    for (const transcriptMode of ['placeholder', 'expanded'] as const) {
      await scene.api.conversations.update({ conversation: scene.conversation, changes: { transcriptMode } });
      await scene.host.open();
    }
  },
  Send: (scene) => scene.host.say(question(scene), undefined, scene.time),
  Edit: async (scene) => scene.host.say(question(scene), await scene.host.lastPrompt(), scene.time),
  'Switch the last turn': async (scene) => switchAt(scene, await scene.host.lastPrompt()),
  'Switch the first turn': async (scene) => switchAt(scene, await scene.host.promptAt(0)),
  async Commit({ api, sim, conversation, host, time }) {
    const gate = sim.hold('v1');
    await Promise.all([gate.reached, api.compaction.start({ conversation })]);
    await time(() => Promise.all([host.jobEnded('done'), gate.release()]));
  },
  'Undo it': ({ api, conversation }) => api.compaction.undo({ conversation }),
  async 'Cancel a compaction'({ api, sim, conversation, host, time }) {
    const [{ closed }] = await Promise.all([sim.hold('v1').reached, api.compaction.start({ conversation })]);
    const ending = host.jobEnded('cancelled');
    await time(() => Promise.race([closed, api.compaction.cancel({ conversation }).then(() => closed)]));
    await ending;
  },
  async 'Stop a reply'(scene) {
    const { api, sim, conversation, time } = scene;
    const gate = sim.hold('turn', { at: 'mid-stream' });
    const [{ closed }] = await Promise.all([gate.reached, api.chat.send({ conversation, text: question(scene) })]);
    const stopping = api.chat.stop({ conversation });
    await time(() => closed);
    await stopping;
  },
  Search: ({ api, round }) => api.search.find({ query: wordOfRank(100 + round), limit: 20 }),
  async 'A turn with recall'(scene) {
    const query = [60, 300, 2000].map((rank) => wordOfRank(rank + scene.round)).join(' ');
    scene.sim.script('turn', { toolCall: { name: 'recall', arguments: { query } } });
    await scene.host.say(question(scene));
  },
  Outline: (scene) =>
    scene.api.reading.outline({ conversation: scene.conversation, depth: early(scene), older: 100, newer: 100 }),
  Inspector: ({ api, conversation }) =>
    Promise.all([
      api.inspector.request({ conversation }),
      api.inspector.parts({ conversation, first: 0, limit: 50 }),
      api.inspector.checkpoints({ conversation }),
    ]),
  'History tab': ({ api, conversation }) =>
    Promise.all([api.analytics.overview({ conversation }), api.analytics.attempts({ conversation, limit: 50 })]),
  'Delete the last turn': async (scene) => deleteTurn(scene, await scene.host.lastPrompt()),
  'Delete an early turn': async (scene) => deleteTurn(scene, await scene.host.promptAt(early(scene))),
};

export function act(host: Host, name: string, round: number) {
  const { api, sim, conversation } = host;
  return host.measure((time) => ACTIONS[name]({ host, api, sim, conversation, round, time }));
}
