import { type EntryItem, type Item, isUserMessage } from '../../history/items.ts';
import { note } from '../../history/notes.ts';
import { type Files, type ImportedCheckpoint, type ImportedEntry, UNKNOWN_IDENTITY } from '../imported.ts';
import {
  type Content,
  SUMMARY_OPENING,
  injectedContext,
  isInjected,
  readContent,
  readOutputItem,
  splitRequest,
} from './codex-items.ts';
import { isBlank, userItems, withAttachments } from './content.ts';
import { type Fields, fields, list, string } from './fields.ts';

/** A record's number in the rollout, which only ever grows at its end, and its time. */
export interface Origin {
  source: string;
  createdAt: number;
}

/** A message to the model. Whose words it holds is known only once the records around it have been read. */
interface Input extends Content {
  origin: Origin;
  kind: 'user' | 'developer' | 'event';
}

/** Builds the tree of entries from a rollout's records, in order. */
export class Thread {
  readonly entries: ImportedEntry[] = [];
  readonly checkpoints: ImportedCheckpoint[] = [];
  model = '';
  readonly #files: Files;
  readonly #branch: { entry: ImportedEntry; checkpoint: string | null }[] = [];
  readonly #injected = new Set<string>();
  #inputs: Input[] = [];

  constructor(files: Files) {
    this.#files = files;
  }

  get head(): string | null {
    return this.#branch.at(-1)?.entry.source ?? null;
  }

  addItem(item: Fields, origin: Origin): void {
    if (item.type === 'message' && item.role !== 'assistant') {
      const kind = item.role === 'user' ? 'user' : 'developer';
      this.#inputs.push({ ...readContent(item.content, this.#files), origin, kind });
      return;
    }
    const read = readOutputItem(item, this.#files);
    if (!read) return;
    this.settle();
    this.#append(read, origin, this.model);
  }

  /** Codex records an event for what the user typed, and none for what it added itself. */
  addUserEvent(text: string, origin: Origin): void {
    this.#inputs.push({ text, attachments: [], origin, kind: 'event' });
  }

  /** Turns the messages since the model last spoke into entries. */
  settle(): void {
    const inputs = this.#inputs;
    if (inputs.length === 0) return;
    this.#inputs = [];
    const own = findOwnWords(inputs);
    for (const input of inputs) {
      const { text, attachments, origin, kind } = input;
      if (own.has(input)) {
        const { context, words } = splitRequest(text);
        for (const item of userItems(words, attachments)) this.#append(item, origin);
        if (context) this.#append(injectedContext(context), { ...origin, source: `${origin.source}#1` });
      } else if (kind !== 'event' && (!isBlank(text) || attachments.length > 0)) {
        this.#injected.add(text);
        this.#append(withAttachments(injectedContext(text), attachments), origin);
      }
    }
  }

  /** The turns taken back stay, as another branch. */
  rollBack(turns: number): void {
    this.settle();
    let length = this.#branch.length;
    for (let index = length - 1, left = turns; index >= 0 && left > 0; index--) {
      const step = this.#branch[index];
      if (!step || !isUserMessage(step.entry.item)) continue;
      length = index;
      left--;
    }
    this.#branch.length = length;
  }

  compact(record: Fields, origin: Origin): void {
    this.settle();
    const anchor = this.#branch.at(-1);
    if (!anchor) return;
    const history = list(record.replacement_history).map(fields);
    const sealed = history
      .filter(({ type, encrypted_content: content }) => string(type).includes('compaction') && content)
      .map((item): Item => ({ type: 'compaction', encrypted_content: string(item.encrypted_content) }));
    const message = string(record.message);
    const summary = message.replace(SUMMARY_OPENING, '');
    const isSummary = sealed.length === 0 && !isBlank(summary);
    const retained = history
      .filter((item) => item.role === 'user')
      .map((item) => readContent(item.content, this.#files))
      .filter(({ text }) => !(isInjected(text) || this.#injected.has(text) || SUMMARY_OPENING.test(text)))
      .filter(({ text }) => !isSummary || text !== message)
      .flatMap(({ text, attachments }) => userItems(splitRequest(text).words, attachments));
    this.checkpoints.push({
      ...origin,
      anchor: anchor.entry.source,
      previous: anchor.checkpoint,
      strategy: isSummary ? 'summary' : 'v2',
      identity: isSummary ? null : UNKNOWN_IDENTITY,
      items: [...retained, ...(isSummary ? [note('summary', summary)] : sealed)],
      model: this.model,
    });
    anchor.checkpoint = origin.source;
  }

  #append(item: EntryItem, origin: Origin, model = ''): void {
    const identity = item.type === 'reasoning' ? UNKNOWN_IDENTITY : null;
    const entry = { ...origin, parent: this.head, item, model: model || null, identity };
    this.entries.push(entry);
    this.#branch.push({ entry, checkpoint: this.#branch.at(-1)?.checkpoint ?? null });
  }
}

/**
 * An event stands for the item with its text, or else for the item just before it, or else for itself. Where there is
 * no event, as in early rollouts, only the wrapping tells.
 */
function findOwnWords(inputs: readonly Input[]): Set<Input> {
  const items = inputs.filter((input) => input.kind === 'user');
  if (!inputs.some((input) => input.kind === 'event')) return new Set(items.filter(({ text }) => !isInjected(text)));

  const texts = new Set(inputs.filter((input) => input.kind === 'event').map(({ text }) => text.trim()));
  const own = new Set(items.filter(({ text }) => texts.has(text.trim())));
  const matched = new Set([...own].map(({ text }) => text.trim()));
  for (const [index, input] of inputs.entries()) {
    if (input.kind !== 'event' || matched.has(input.text.trim())) continue;
    const before = inputs[index - 1];
    own.add(before?.kind === 'user' && !isInjected(before.text) ? before : input);
    matched.add(input.text.trim());
  }
  return own;
}
