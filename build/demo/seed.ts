import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createRouterClient } from '@orpc/server';
import { startEngine } from '../../src/main/engine.ts';
import { systemClock } from '../../src/main/runtime/clock.ts';
import type { EngineEvent } from '../../src/shared/events.ts';
import type { Simulator } from '../../tests/simulator/index.ts';
import { EXCHANGES, type Exchange, TITLE } from './conversation.ts';
import { OTHERS, PROJECT } from './others.ts';

/** Small, so that a few hundred messages fill the context bar. */
const CONTEXT_WINDOW = 16_000;
/** The second fold is in sight on opening. */
const CHECKPOINTS_BEFORE = [70, EXCHANGES.length - 1];
const DAY_MS = 86_400_000;

/** Holds the conversations through the real engine, so that they are what a user's would be. Returns the long one's id. */
export async function seed(sim: Simulator, dataFolder: string, environment: Record<string, string>): Promise<string> {
  let daysAgo = 0;
  const clock = { ...systemClock, now: (): number => Date.now() - daysAgo * DAY_MS };
  const engine = startEngine({ dataFolder, clock, version: 'demo', fetch, environment });
  const client = createRouterClient(engine.router, { context: {} });
  const events = await client.events();
  // The subscription begins with its first event.
  await events.next();
  const until = async (isAwaited: (event: EngineEvent) => boolean): Promise<void> => {
    while (!isAwaited((await events.next()).value as EngineEvent));
  };

  const begin = async (title: string, project: string | null): Promise<string> => {
    const { id } = await client.conversations.create({ project });
    await client.conversations.update({ conversation: id, changes: { title } });
    return id;
  };
  const talk = async (conversation: string, { question, answer }: Exchange): Promise<void> => {
    sim.script('turn', { text: answer, reasoning: '' });
    await client.chat.send({ conversation, text: question });
    await until((event) => event.type === 'reply-ended');
  };

  const project = await client.projects.create(PROJECT);
  for (const other of OTHERS) {
    daysAgo = other.daysAgo;
    const id = await begin(other.title, other.isInProject ? project.id : null);
    await talk(id, other);
    await client.sidebar.file({ conversation: id, changes: { isStarred: other.isStarred ?? false, isUnread: false } });
  }

  const conversation = await begin(TITLE, project.id);
  for (const [index, exchange] of EXCHANGES.entries()) {
    daysAgo = Math.max(0, EXCHANGES.length - 3 - index);
    if (CHECKPOINTS_BEFORE.includes(index)) {
      await client.compaction.start({ conversation });
      await until((event) => event.type === 'job' && event.job.status !== 'running');
    }
    await talk(conversation, exchange);
  }
  await engine.close();
  writeFileSync(join(dataFolder, 'settings.json'), JSON.stringify({ contextWindow: CONTEXT_WINDOW }));
  return conversation;
}
