import { create } from 'zustand';
import { useCurrent } from '../conversations/current.ts';
import { engine, onEngineEvent, problemOf, useConnection } from '../engine.ts';
import { type Notice, dismissNotice, report, show } from '../ui/notices.ts';
import { focusComposerEnd } from './focus.ts';

const SAVE_EVERY_MS = 500;
const RETRY_MS = 2000;

/** The open conversation's draft. */
export const useDraft = create(() => '');

/** The tokens of its text, as counted when it was last saved. */
export const useTextTokens = create(() => 0);

interface Draft {
  conversation: string | null;
  text: string;
  /** When the other windows were first sent it. */
  sharedAt?: number;
}

/** Drafts by conversation, each kept until the engine confirms that it has that very text. */
const unsaved = new Map<string | null, Draft>();
let timer: ReturnType<typeof setTimeout> | undefined;
/** Shown once, and taken down when every draft is saved. */
let warning: Notice | undefined;
let wasRefused = false;
/** Another window on the same conversation would otherwise write its older draft over this one. */
const otherWindows = new BroadcastChannel('drafts');

export function setDraft(conversation: string | null, text: string): void {
  if (isOpen(conversation)) useDraft.setState(text, true);
  if (isOpen(conversation) && !text) useTextTokens.setState(0, true);
  unsaved.set(conversation, { conversation, text });
  timer ??= setTimeout(() => void saveDrafts(), SAVE_EVERY_MS);
}

/** Puts text back, ahead of anything typed since. */
export function restoreDraft(conversation: string | null, text: string): void {
  const typedSince = isOpen(conversation) ? useDraft.getState() : unsaved.get(conversation)?.text;
  setDraft(conversation, typedSince ? `${text}\n${typedSince}` : text);
}

/** Adds a paragraph, such as a quotation, to the end of the open draft, and puts the caret after it. */
export function insertIntoDraft(text: string): void {
  const draft = useDraft.getState().trimEnd();
  setDraft(useCurrent.getState().id, draft ? `${draft}\n\n${text}` : text);
  requestAnimationFrame(focusComposerEnd);
}

export function followDrafts(): void {
  load();
  useCurrent.subscribe(({ id }, before) => id !== before.id && load());
  onEngineEvent((event) => event.type === 'reset' && void saveDrafts());
  addEventListener('pagehide', () => void saveDrafts());
  addEventListener('blur', () => void saveDrafts());
  otherWindows.addEventListener('message', adopt);
}

/** As far as is known without waiting for the next save. */
export function isDraftAtRisk(): boolean {
  return unsaved.size > 0 && (wasRefused || useConnection.getState().isLost);
}

function adopt({ data: { conversation, text, sharedAt } }: MessageEvent<Required<Draft>>): void {
  // One that the disk refused gives way to a later one, or its next try would undo what was typed there.
  const own = unsaved.get(conversation);
  if (own && sharedAt <= (own.sharedAt ?? Infinity)) return;
  unsaved.delete(conversation);
  if (!isOpen(conversation)) return;
  useDraft.setState(text, true);
  if (!text) useTextTokens.setState(0, true);
}

export function isOpen(conversation: string | null): boolean {
  return conversation === useCurrent.getState().id;
}

function load(): void {
  const conversation = useCurrent.getState().id;
  useDraft.setState(unsaved.get(conversation)?.text ?? '', true);
  if (unsaved.has(conversation)) return;
  engine.drafts.get({ conversation }).then((saved) => {
    if (!saved || !isOpen(conversation) || saved === useDraft.getState()) return;
    if (useDraft.getState()) restoreDraft(conversation, saved);
    else useDraft.setState(saved, true);
  }, reportUnlessGone);
}

/** Whether the engine took them all. */
export async function saveDrafts(): Promise<boolean> {
  clearTimeout(timer);
  timer = undefined;
  if (useConnection.getState().isLost) return unsaved.size === 0;
  const outcomes = await Promise.all([...unsaved.values()].map(saveDraft));
  wasRefused = outcomes.includes(false);
  if (warning && !wasRefused) {
    dismissNotice(warning);
    warning = undefined;
  }
  return !wasRefused;
}

async function saveDraft(draft: Draft): Promise<boolean> {
  const { conversation, text } = draft;
  draft.sharedAt ??= Date.now();
  // oxlint-disable-next-line unicorn/require-post-message-target-origin -- A channel has no target origin.
  otherWindows.postMessage(draft);
  try {
    const tokens = await engine.drafts.save({ conversation, text });
    if (isOpen(conversation) && useDraft.getState()) useTextTokens.setState(tokens, true);
    if (unsaved.get(conversation) === draft) unsaved.delete(conversation);
    return true;
  } catch (error) {
    if (isGone(error)) unsaved.delete(conversation);
    else keepTrying(error);
    return isGone(error);
  }
}

function keepTrying(error: unknown): void {
  const { code, message, detail } = problemOf(error);
  if (code !== 'storage') return report(error);
  const text = `Your draft is not saved yet. ${message}`;
  if (!warning) show((warning = { text, detail, isError: true, isStanding: true }));
  timer ??= setTimeout(() => void saveDrafts(), RETRY_MS);
}

function isGone(error: unknown): boolean {
  return problemOf(error).code === 'not-found';
}

export function reportUnlessGone(error: unknown): void {
  if (!isGone(error)) report(error);
}
