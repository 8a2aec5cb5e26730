/** A web page that a reply cites. Its number is its place in the reply's list, from 1. */
export interface Citation {
  title: string;
  url: string;
}

export function markdownLink(label: string, url: string): string {
  // These would end the address, or a table's cell.
  return `[${label}](${url.replace(/[()|\\]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`)})`;
}

/** A reply as Markdown that stands alone. */
export function withSources(text: string, citations: readonly Citation[] = []): string {
  if (citations.length === 0) return text;
  const lines = citations.map(
    ({ title, url }, index) => `${index + 1}. ${markdownLink(title.replace(/[\\`*_[\]<>&$]/g, '\\$&'), url)}`,
  );
  return `${text}\n\n**Sources**\n\n${lines.join('\n')}`;
}
