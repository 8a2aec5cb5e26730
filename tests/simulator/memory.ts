import { message, textOf } from './items.ts';
import { type Digest, unseal } from './sealing.ts';
import type { Item } from './types.ts';

/** A value runs to the end of its sentence, or to the next fact. */
const FACT = /\bmy ([\p{L}\p{N}'’ -]{1,60}?) is ((?:(?!,? and my |[,;] my )[^.!?\n]|[.!?](?=[\p{L}\p{N}])){1,200})/giu;
const QUESTION = /\bwhat is my ([^?\n]{1,60})\?/i;

/** Everything but the model's own replies can carry a fact. The later of two values wins. */
function factsIn(items: Item[]): Map<string, string> {
  const facts = new Map<string, string>();
  for (const item of items) {
    if (item.type === 'compaction') {
      for (const [thing, value] of unseal(item.encrypted_content ?? '').facts) facts.set(thing, value);
    } else if (item.role !== 'assistant') {
      for (const [, thing = '', value = ''] of textOf(item).matchAll(FACT))
        facts.set(thing.toLowerCase(), value.trim());
    }
  }
  return facts;
}

export function answer(text: string, items: Item[]): string {
  const thing = QUESTION.exec(text)?.[1];
  if (!thing) return `You said: ${text.slice(0, 200).toWellFormed()}`;
  const value = factsIn(items).get(thing.toLowerCase());
  return value ? `Your ${thing} is ${value}.` : `I do not know your ${thing}.`;
}

export function digestOf(items: Item[], forget = false): Digest {
  const known = forget ? [] : items;
  const recent = known
    .filter((item) => item.role === 'user' || item.role === 'assistant')
    .slice(-3)
    .map((item) => ({ role: item.role, content: textOf(item).slice(0, 48) }));
  const itemCount = items.filter((item) => item.type !== 'compaction_trigger').length;
  return { facts: [...factsIn(known)], itemCount, recent };
}

export function summaryOf({ facts, itemCount }: Digest): string {
  const lines = facts.map(([thing, value]) => `- my ${thing} is ${value}.`);
  return [`Summary of ${itemCount} items.`, ...lines].join('\n');
}

/** An encrypted item as messages: its summary, then the start of the last few that it replaced. */
export function open(encryptedContent: string): Item[] {
  const digest = unseal(encryptedContent);
  const recent = digest.recent.map((item) => message(item.role ?? 'user', textOf(item)));
  return [message('user', summaryOf(digest)), ...recent];
}
