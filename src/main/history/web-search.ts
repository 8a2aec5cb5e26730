import { z } from 'zod';

const text = z.string().optional().catch(undefined);

/** A search that the provider ran within a response. What it found is not in the item. */
export const webSearchCall = z.object({
  type: z.literal('web_search_call'),
  status: z.enum(['completed', 'failed', 'incomplete']).catch('incomplete'),
  /** Absent while it runs, and for a kind of action that Pleat does not know. */
  action: z
    .object({
      type: z.enum(['search', 'open_page', 'find_in_page']),
      queries: z.array(z.string()).optional().catch(undefined),
      query: text,
      url: text,
      pattern: text,
    })
    .optional()
    .catch(undefined),
});

export type WebSearchCall = z.infer<typeof webSearchCall>;

export function describeSearch({ action }: WebSearchCall): string {
  const { type, query, queries = query ? [query] : [], url, pattern } = action ?? {};
  if (type === 'open_page') return `Opened ${url ?? 'a web page'}`;
  if (type === 'find_in_page') return `Looked for “${pattern ?? ''}” in ${url ?? 'a web page'}`;
  return queries.length > 0 ? `Searched the web for “${queries.join('”, “')}”` : 'Searched the web';
}
