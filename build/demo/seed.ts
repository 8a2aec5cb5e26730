import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createRouterClient } from '@orpc/server';
import { startEngine } from '../../src/main/engine.ts';
import type { EngineEvent } from '../../src/shared/events.ts';
import type { Simulator } from '../../tests/simulator/index.ts';
import { EXCHANGES, TITLE } from './conversation.ts';

/** Small, so that a few hundred messages fill the context bar. */
const CONTEXT_WINDOW = 16_000;
const EXCHANGES_BEFORE_CHECKPOINT = 90;

/** Holds the conversation through the real engine, so that it is what a user's would be. Returns its id. */
export async function seed(sim: Simulator, dataFolder: string, environment: Record<string, string>): Promise<string> {
  const engine = startEngine({ dataFolder, version: 'demo', fetch, environment });
  const client = createRouterClient(engine.router, { context: {} });
  const events = await client.events();
  // The subscription begins with its first event.
  await events.next();
  const until = async (isAwaited: (event: EngineEvent) => boolean): Promise<void> => {
    while (!isAwaited((await events.next()).value as EngineEvent));
  };

  const { id: conversation } = await client.conversations.create({});
  await client.conversations.update({ conversation, changes: { title: TITLE } });
  for (const [index, { question, answer }] of EXCHANGES.entries()) {
    if (index === EXCHANGES_BEFORE_CHECKPOINT) {
      await client.compaction.start({ conversation });
      await until((event) => event.type === 'job' && event.job.status !== 'running');
    }
    sim.script('turn', { text: answer, reasoning: '' });
    await client.chat.send({ conversation, text: question });
    await until((event) => event.type === 'conversation' && event.conversation.isReplying);
    await until((event) => event.type === 'conversation' && !event.conversation.isReplying);
  }
  await engine.close();
  writeFileSync(join(dataFolder, 'settings.json'), JSON.stringify({ contextWindow: CONTEXT_WINDOW }));
  return conversation;
}
