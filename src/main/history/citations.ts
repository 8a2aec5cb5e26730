import { z } from 'zod';
import { type Citation, markdownLink } from '../../shared/citations.ts';
import { type Item, type OutputText, textOf } from './items.ts';

const MAX_TITLE_LENGTH = 300;
/** What the server writes where it cites: links in brackets. Any other span is the reply's own words. */
const MARKER = /^\s*\(\[[^\]\n]*\]\([^\n]*\)\)$/;

const urlCitation = z.object({
  type: z.literal('url_citation'),
  url: z.url({ protocol: /^https?$/ }),
  title: z.string().catch(''),
  start_index: z.int().min(0),
  end_index: z.int().min(0),
});

/** An item's text with a numbered link at each citation, and the pages in the order of their numbers. */
export function citedText(item: Item): { text: string; citations?: Citation[] } {
  if (item.type !== 'message' || item.role !== 'assistant') return { text: textOf(item) };
  const citations: Citation[] = [];
  const text = item.content.map((part) => (part.type === 'refusal' ? part.refusal : cite(part, citations))).join('');
  return citations.length > 0 ? { text, citations } : { text };
}

function cite({ text, annotations }: OutputText, citations: Citation[]): string {
  const spans = annotations.flatMap((each) => urlCitation.safeParse(each).data ?? []);
  if (spans.length === 0) return text;
  // The offsets count code points.
  const characters = Array.from(text);
  let cited = '';
  let done = 0;
  for (const span of spans.toSorted((a, b) => a.end_index - b.end_index)) {
    const { href: url, hostname } = new URL(span.url);
    const title = span.title.replace(/\s+/g, ' ').trim().slice(0, MAX_TITLE_LENGTH) || hostname;
    const number = citations.findIndex((each) => each.url === url) + 1 || citations.push({ title, url });
    const start = Math.min(Math.max(done, span.start_index), span.end_index);
    const words = characters.slice(start, span.end_index).join('');
    cited += characters.slice(done, start).join('') + (MARKER.test(words) ? '' : words);
    // The space keeps an exclamation mark from making an image of the link.
    cited += `${/\s$/.test(cited.slice(-1)) ? '' : ' '}${markdownLink(`[${number}]`, url)}`;
    done = span.end_index;
  }
  return cited + characters.slice(done).join('');
}
