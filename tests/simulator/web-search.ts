import { randomId } from './http.ts';
import { lastUserText, partsOf, toolsOf } from './items.ts';
import type { Item, Reply, Request } from './types.ts';

const TOKENS_PER_SEARCH = 8000;

/** The pages that a search reads are billed as input. */
export function searchTokens(output: Item[]): number {
  return output.filter((item) => item.type === 'web_search_call').length * TOKENS_PER_SEARCH;
}

/** Puts a search before what the model says, and cites its pages. Unscripted, it searches when asked to. */
export function addSearch({ body }: Request, reply: Reply, spoken: Item[]): void {
  if (body.tool_choice === 'none' || !toolsOf(body).some((tool) => tool.type === 'web_search')) return;
  const query = /^search (?:the web )?for (.+)/i.exec(lastUserText(body))?.[1];
  const search = reply.search ?? (query && { query, pages: [{ title: query, url: 'https://example.com/' }] });
  if (!search) return;
  const [part] = partsOf(spoken[0] ?? {});
  if (part?.text !== undefined) {
    part.annotations = search.pages.map(({ title, url }) => {
      const start = Array.from((part.text += ' ')).length;
      part.text += `([${new URL(url).hostname}](${url}))`;
      return { type: 'url_citation', title, url, start_index: start, end_index: Array.from(part.text ?? '').length };
    });
  }
  const action = { type: 'search', query: search.query, queries: [search.query] };
  spoken.unshift({ id: randomId('ws_'), type: 'web_search_call', status: 'completed', action });
}
