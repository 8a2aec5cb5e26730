import type { ServerResponse } from 'node:http';
import { setTimeout as delay } from 'node:timers/promises';
import type { Point, Step } from './events.ts';
import type { Reply } from './types.ts';

/** Waits, if a test holds the request at this point. */
export type Pause = (point: Point) => Promise<void>;

/** A reset discards what the client has not read yet, so give it a moment to read. */
const READ_BEFORE_RESET_MS = 50;

async function cut(response: ServerResponse, how: Reply['cut']): Promise<void> {
  if (how === 'close') return void response.end();
  await delay(READ_BEFORE_RESET_MS);
  response.socket?.resetAndDestroy();
}

export async function deliverStream(
  response: ServerResponse,
  steps: Step[],
  reply: Reply,
  pause: Pause,
  deltaDelayMs: number,
): Promise<void> {
  response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
  if (reply.cut && reply.after === 'headers') return cut(response, reply.cut);
  let sequence = 0;
  for (const step of steps) {
    if (response.destroyed) return;
    if (typeof step === 'string') {
      await pause(step);
      if (reply.cut && (step === (reply.after ?? 'text') || step === 'end')) return cut(response, reply.cut);
    } else {
      response.write(`event: ${step.type}\ndata: ${JSON.stringify({ ...step, sequence_number: sequence++ })}\n\n`);
      if (deltaDelayMs > 0 && step.type.endsWith('.delta')) await delay(deltaDelayMs);
    }
  }
  response.end();
}

/** An answer that is not streamed can still stall, or be cut, halfway through its body. */
export async function deliverJson(response: ServerResponse, body: object, reply: Reply, pause: Pause): Promise<void> {
  const bytes = Buffer.from(JSON.stringify(body));
  const half = bytes.length >> 1;
  response.writeHead(200, { 'content-type': 'application/json' }).write(bytes.subarray(0, half));
  await pause('end');
  if (reply.cut) return cut(response, reply.cut);
  response.end(bytes.subarray(half));
}
