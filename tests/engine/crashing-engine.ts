// Runs one action in a process of its own, and dies at the chosen moment.
import { createRouterClient } from '@orpc/server';
import { startEngine } from '../../src/main/engine.ts';
import { Checkpoints } from '../../src/main/store/checkpoints.ts';
import { Entries } from '../../src/main/store/entries.ts';

const [dataFolder, conversation, moment] = process.argv.slice(2);
const die = () => process.kill(process.pid, 'SIGKILL');

function dieAfter(prototype: object, method: string) {
  const original = prototype[method];
  prototype[method] = function (...parameters: unknown[]) {
    original.apply(this, parameters);
    die();
  };
}

if (moment === 'during the commit') dieAfter(Checkpoints.prototype, 'setState');
if (moment === 'mid-reply') dieAfter(Entries.prototype, 'saveProgress');

const lookup = { name: 'lookup', description: 'Looks up', parameters: { type: 'object' }, run: () => String(die()) };
const engine = startEngine({ dataFolder, version: '0.0.0', fetch, environment: process.env, tools: [lookup] });
const api = createRouterClient(engine.router);
const events = await api.events();
await events.next();
if (moment.endsWith('the commit')) await api.compaction.start({ conversation });
else await api.chat.send({ conversation, text: 'last words' });
for await (const event of events) if (event.type === 'job' && event.job.status === 'done') die();
