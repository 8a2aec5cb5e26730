// Times the window, in the desktop app and on the web host. See docs/performance.md.
//
//   npm run bench -- window [start] [actions] [endurance] [--host electron|web] [--traces FOLDER]
import { parseArgs } from 'node:util';
import { findElectron, hasDisplay } from '../../src/main/hosts/cli/electron-binary.ts';
import { atMost, mb, median, ms, printTable, times } from './report.ts';
import * as scenes from './window-actions.ts';
import { measureEndurance } from './window-endurance.ts';
import { type Host, openSession } from './window-session.ts';
import { measureStart } from './window-start.ts';

const HOSTS = { electron: 'Desktop app', web: 'Web host' };
const TASK_MS = 50;
const GROWTH = 1.25;
const HELD_TO_GROWTH = ['Open', 'Send', 'Toggle', 'Toggle back', 'Commit'];

/** Each scene with its rounds. Only those that the number of conversations could slow are played on the library. */
const PLAY = [
  { scene: scenes.open, rounds: 7, isForLibrary: true },
  // Times to a paint move in steps of a frame, so a median of few would pass or miss by chance.
  { scene: scenes.compact, rounds: 15 },
  { scene: scenes.cancel, rounds: 1 },
  { scene: scenes.edit, rounds: 1 },
  { scene: scenes.type, rounds: 1 },
  { scene: scenes.recall, rounds: 1 },
  { scene: scenes.scroll, rounds: 1 },
  { scene: scenes.outline, rounds: 1 },
  { scene: scenes.longTexts, rounds: 1 },
  { scene: scenes.transfer, rounds: 1 },
  { scene: scenes.search, rounds: 3, isForLibrary: true },
  { scene: scenes.remove, rounds: 1 },
];

const { values, positionals } = parseArgs({
  options: { host: { type: 'string' }, traces: { type: 'string' } },
  allowPositionals: true,
});

async function measureActions(host: Host) {
  const sessions = await Promise.all((['short', 'long', 'library'] as const).map((name) => openSession(host, name)));
  const [short, long] = sessions;
  const traces = await Promise.all(sessions.map((session) => session.trace(values.traces)));
  let heaps: number[] = [];
  for (const { scene, rounds, isForLibrary } of PLAY) {
    for (let round = 0; round < rounds; round++)
      for (const session of isForLibrary ? sessions : [short, long]) await scene(session, round);
    if (scene === scenes.compact) heaps = await Promise.all(sessions.map(async ({ memory }) => (await memory()).heap));
  }
  const tasks = await Promise.all(traces.map((stop) => stop()));
  await Promise.all(sessions.map((session) => session.close()));

  const rows = [...short.times.keys()].map((label) => {
    const figures = sessions.map((session) => median(session.times.get(label) ?? []));
    const longest = (kind: 'wall' | 'cpu') => Math.max(...tasks.map((each) => each.get(label)?.[kind] ?? 0));
    return [
      label,
      ...figures.map((figure) => (figure === undefined ? '' : ms(figure))),
      HELD_TO_GROWTH.includes(label) ? atMost(GROWTH, figures[1] / figures[0], times) : '',
      atMost(TASK_MS, longest('wall'), ms),
      ms(longest('cpu')),
    ];
  });
  const sizes = ['2,000 messages', '200,000 messages', '10,000 conversations'];
  printTable([
    ['Action', ...sizes, `Growth, at most ${GROWTH}×`, `Longest task, at most ${TASK_MS} ms`, 'In CPU time'],
    ...rows,
    ['JavaScript heap', ...heaps.map(mb), atMost(GROWTH, heaps[1] / heaps[0], times)],
  ]);
}

const PARTS = { start: measureStart, actions: measureActions, endurance: measureEndurance };

for (const host of (values.host ? [values.host] : Object.keys(HOSTS)) as Host[]) {
  console.log(`### ${HOSTS[host]}\n`);
  if (host === 'electron' && !(findElectron() && hasDisplay())) {
    console.log("Not measured: it needs Electron's binary, and a display or `xvfb-run`.\n");
    process.exitCode = 1;
    continue;
  }
  for (const part of positionals.length > 0 ? positionals : Object.keys(PARTS)) await PARTS[part](host);
}
