import { type ClientLink, ORPCError, createORPCClient } from '@orpc/client';
import { RPCLink as PortLink } from '@orpc/client/message-port';
import { RPCLink as SocketLink } from '@orpc/client/websocket';
import { create } from 'zustand';
import { CONNECT, DESKTOP_SCHEME, DOWNLOADS_PATH, RPC_PATH } from '../shared/bridge.ts';
import type { Client } from '../shared/contract/index.ts';
import { PleatError, type Problem, toProblem } from '../shared/errors.ts';
import type { EngineEvent } from '../shared/events.ts';

type Link = ClientLink<Record<never, never>>;
type Listener = (event: EngineEvent) => void;

const RECONNECT_MS = 1000;

export const isDesktop = location.protocol === `${DESKTOP_SCHEME}:`;
export const useConnection = create(() => ({ isLost: false }));

const token = new URLSearchParams(location.search).get('token') ?? '';
const listeners = new Set<Listener>();
let link = connect();

export const engine: Client = createORPCClient({
  call: (path, input, options) =>
    link.call(path, input, options).catch((error: unknown) => {
      if (error instanceof ORPCError || options.signal?.aborted) throw error;
      throw new PleatError('network', 'This window cannot reach Pleat. Check that it is still running.');
    }),
} satisfies Link);

/** A `reset` means that events were missed, so listeners get none for the page's first connection. */
export function onEngineEvent(listener: Listener): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Loads something now, and again whenever an event of this type, or a missed one, outdates it. */
export function reloadOn(type: EngineEvent['type'], load: () => void): () => void {
  load();
  return onEngineEvent((event) => (event.type === type || event.type === 'reset') && load());
}

/** News comes in bursts, often as a request is leaving, and the engine should send that first. */
const RELOAD_DELAY_MS = 80;

/** Shows what `load` gives, now and after each event that is news, until the returned function is called. */
export function keepLoaded<T>(
  load: () => Promise<T>,
  isNews: (event: EngineEvent) => boolean,
  show: (value: T) => void,
): () => void {
  let isWanted = true;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const refresh = (): void => {
    timer = undefined;
    load().then((value) => isWanted && show(value), console.warn);
  };
  refresh();
  const unsubscribe = onEngineEvent((event) => {
    if (isNews(event)) timer ??= setTimeout(refresh, RELOAD_DELAY_MS);
  });
  return () => {
    isWanted = false;
    clearTimeout(timer);
    unsubscribe();
  };
}

export async function downloadUrl(id: string): Promise<string> {
  const digest = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(token + id));
  return `${DOWNLOADS_PATH}${id}?${new URLSearchParams({ token: btoa(String.fromCharCode(...new Uint8Array(digest))) })}`;
}

export function problemOf(error: unknown): Problem {
  const data: unknown = error instanceof ORPCError ? error.data : null;
  return isProblem(data) ? data : toProblem(error);
}

function isProblem(data: unknown): data is Problem {
  return typeof data === 'object' && data !== null && 'code' in data && 'message' in data;
}

function connect(): Link {
  if (isDesktop) {
    const { port1, port2 } = new MessageChannel();
    window.postMessage(CONNECT, '*', [port2]);
    port1.start();
    return new PortLink({ port: port1 });
  }
  const websocket = new WebSocket(`ws://${location.host}${RPC_PATH}?${new URLSearchParams({ token })}`);
  return new SocketLink({ websocket });
}

async function listen(hasMissedEvents: boolean): Promise<void> {
  try {
    const events = await engine.events();
    useConnection.setState({ isLost: false });
    if (!hasMissedEvents) await events.next();
    for await (const event of events) for (const listener of listeners) listener(event);
  } catch (error) {
    console.warn(error);
  }
  useConnection.setState({ isLost: true });
  setTimeout(() => {
    link = connect();
    void listen(true);
  }, RECONNECT_MS);
}

void listen(false);
