import { type InputMessage, type Item, fullTextOf, textOf } from './items.ts';
import { isRealUserMessage } from './notes.ts';
import { countImages, countItem, countText } from './tokens.ts';

/** A smaller remnant of a message would say too little to be worth its place. */
const MIN_REMNANT_TOKENS = 40;
const CUT_MARKER = /\n\[… about \d+ tokens left out …\]\n|\[image left out\]/;

/** Keeps both ends of a text, where the question and the conclusion tend to be. */
export function cutMiddle(text: string, maxTokens: number): string {
  const tokens = countText(text);
  if (tokens <= maxTokens) return text;
  const marker = `\n[… about ${tokens - maxTokens} tokens left out …]\n`;
  for (let end = Math.floor((text.length * maxTokens) / tokens / 2); end > 0; end = Math.floor(end * 0.95)) {
    const cut = (text.slice(0, end) + marker + text.slice(-end)).toWellFormed();
    if (countText(cut) <= maxTokens) return cut;
  }
  return marker;
}

function shorten(message: InputMessage, maxTokens: number): InputMessage {
  const text = '[image left out]\n'.repeat(countImages(message)) + fullTextOf(message);
  const overhead = countItem({ ...message, content: [{ type: 'input_text', text: '.' }] });
  return { ...message, content: [{ type: 'input_text', text: cutMiddle(text, maxTokens - overhead) }] };
}

/** The newest user messages within a budget. The one that straddles it loses its middle. */
export function retainUserMessages(input: readonly Item[], budgetTokens: number): InputMessage[] {
  const kept: InputMessage[] = [];
  let left = budgetTokens;
  for (const message of input.filter(isRealUserMessage).reverse()) {
    const tokens = countItem(message);
    if (tokens > left) {
      if (left >= MIN_REMNANT_TOKENS) kept.push(shorten(message, left));
      break;
    }
    kept.push(message);
    left -= tokens;
  }
  return kept.reverse();
}

/** A checkpoint's items with its retained messages brought within a smaller budget. */
export function trimRetained(items: readonly Item[], budgetTokens: number): Item[] {
  return [...retainUserMessages(items, budgetTokens), ...items.filter((item) => !isRealUserMessage(item))];
}

export function countShortened(items: readonly Item[]): number {
  return items.filter((item) => isRealUserMessage(item) && CUT_MARKER.test(textOf(item))).length;
}
