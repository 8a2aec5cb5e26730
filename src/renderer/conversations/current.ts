import { create } from 'zustand';
import type { Client } from '../../shared/contract/index.ts';
import type { Conversation, ConversationOptions, ConversationSummary } from '../../shared/conversations.ts';
import { engine, onEngineEvent, problemOf } from '../engine.ts';
import { notify, report } from '../ui/notices.ts';

type Changes = Parameters<Client['conversations']['update']>[0]['changes'];

interface Current {
  /** Null for the conversation not started yet. */
  id: string | null;
  /** Null until it has loaded, too. */
  conversation: Conversation | null;
  /** What the conversation not started yet will start with. */
  newOptions: ConversationOptions;
}

const LAST_ROUTE = 'pleat:route';
const NO_OPTIONS: ConversationOptions = {
  account: null,
  model: null,
  effort: null,
  verbosity: null,
  serviceTier: null,
  instructions: null,
  searchesWeb: false,
  project: null,
};

export const useCurrent = create<Current>(() => ({
  id: idIn(location.hash || (localStorage.getItem(LAST_ROUTE) ?? '')),
  conversation: null,
  newOptions: NO_OPTIONS,
}));

export function routeOf(id: string | null): string {
  return id === null ? '#/new' : `#/c/${id}`;
}

export function titleOf({ title }: Pick<ConversationSummary, 'title'>): string {
  return title || 'Untitled';
}

export function optionsOf({ conversation, newOptions }: Current): ConversationOptions {
  return conversation ?? newOptions;
}

export function openConversation(id: string | null): void {
  if (id === useCurrent.getState().id) return;
  useCurrent.setState({ id, conversation: null });
  location.hash = routeOf(id);
  localStorage.setItem(LAST_ROUTE, routeOf(id));
  void load();
}

/** Opens the conversation not started yet, which will start in that project. */
export function openNew(project: string | null): void {
  useCurrent.setState(({ newOptions }) => ({ newOptions: { ...newOptions, project } }));
  openConversation(null);
}

/** Makes a conversation of its first message. A refused message leaves none behind. */
export async function startConversation(text: string, files?: number[]): Promise<string> {
  const { id: conversation } = await engine.conversations.create(useCurrent.getState().newOptions);
  try {
    await engine.chat.send({ conversation, text, files });
  } catch (error) {
    await engine.conversations.delete({ conversation });
    throw error;
  }
  useCurrent.setState({ newOptions: NO_OPTIONS });
  return conversation;
}

/** Changes the open conversation, started or not. */
export async function changeCurrent(changes: Changes): Promise<void> {
  const { id, newOptions } = useCurrent.getState();
  if (id === null) useCurrent.setState({ newOptions: { ...newOptions, ...changes } });
  else await engine.conversations.update({ conversation: id, changes });
}

export function followRoute(): void {
  const route = routeOf(useCurrent.getState().id);
  history.replaceState(null, '', route);
  localStorage.setItem(LAST_ROUTE, route);
  void load();
  addEventListener('hashchange', () => openConversation(idIn(location.hash)));
  onEngineEvent((event) => {
    if (event.type === 'reset' || event.type === 'projects') void load();
    if (event.type === 'projects' && event.deleted === useCurrent.getState().newOptions.project)
      useCurrent.setState(({ newOptions }) => ({ newOptions: { ...newOptions, project: null } }));
    if (event.type === 'conversation') show(event.conversation);
    if (event.type === 'conversation-deleted') leave(event.conversation);
  });
}

function idIn(route: string): string | null {
  return /^#\/c\/(.+)$/.exec(route)?.[1] ?? null;
}

async function load(): Promise<void> {
  const { id } = useCurrent.getState();
  if (id === null) return;
  try {
    show(await engine.conversations.get({ conversation: id }));
  } catch (error) {
    if (problemOf(error).code !== 'not-found') return report(error);
    if (id === useCurrent.getState().id) notify('That conversation is no longer here. It may have been deleted.');
    leave(id);
  }
}

function show(conversation: Conversation): void {
  if (conversation.id !== useCurrent.getState().id) return;
  useCurrent.setState({ conversation });
  // The mark only stays a little longer if this fails.
  if (conversation.isUnread)
    engine.sidebar.file({ conversation: conversation.id, changes: { isUnread: false } }).catch(console.warn);
}

function leave(id: string): void {
  if (id !== useCurrent.getState().id) return;
  // Replacing the route keeps Back from leading to a conversation that is gone.
  history.replaceState(null, '', routeOf(null));
  openConversation(null);
}
