// Asks a server for a reply, or imports a file, under the memory cap that it was started with.
import { createRouterClient } from '@orpc/server';
import { startEngine } from '../../src/main/engine.ts';

const [dataFolder, path] = process.argv.slice(2);
const engine = startEngine({ dataFolder, version: '0', fetch, environment: process.env });
const api = createRouterClient(engine.router);

async function ask() {
  const { id: conversation } = await api.conversations.create({});
  const events = await api.events();
  await events.next();
  await api.chat.send({ conversation, text: 'Hello' });
  for await (const event of events) if (event.type === 'reply-ended') return event.conversation.failure?.message;
}

async function bring() {
  for await (const step of await api.imports.run({ paths: [path] })) if (step.type === 'report') return 'Imported';
}

const message = await (path ? bring() : ask()).catch((error) => error.message);
console.log(JSON.stringify({ message, megabytes: process.resourceUsage().maxRSS / 1024 }));
await engine.close();
process.exit();
