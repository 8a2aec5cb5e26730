import { link } from './content.ts';
import { type Fields, fields, list, parseStructure, string } from './fields.ts';

const MAY_HAVE_MARKERS = /[\ue200-\ue206†]/;
/**
 * A whole private-use marker, one that was cut short, a lone mark, or the older 【3†source】. Without the dagger, those
 * brackets are ordinary Chinese and Japanese punctuation.
 */
const MARKER = /( ?)(\ue200[^\ue200\ue201]*\ue201|\ue200[\w\ue202]*|[\ue201-\ue206]|【[^【】†\n]*†[^【】\n]*】)/g;
const PRIVATE_USE = /[\ue200-\ue206]/g;

/** Turns each marker into a Markdown link, or into the name that it stands for, or removes it. */
export function resolveCitations(text: string, metadata: Fields): string {
  if (!MAY_HAVE_MARKERS.test(text)) return text;
  const byMarker = new Map(list(metadata.content_references).map((each) => [fields(each).matched_text, fields(each)]));
  const byOffset = new Map(list(metadata.citations).map((each) => [fields(each).start_ix, fields(each)]));

  // The export counts offsets in code points.
  let counted = 0;
  let codePoints = 0;
  return text.replace(MARKER, (_, space: string, marker: string, index: number) => {
    if (marker.length === 1) return space;
    const start = index + space.length;
    codePoints += Array.from(text.slice(counted, start)).length;
    counted = start;
    const reference = fields(byMarker.get(marker));
    const name = nameIn(marker);
    if (name) return space + name;
    const shown =
      string(reference.alt) || sourcesOf(reference) || sourcesOf(fields(byOffset.get(codePoints)?.metadata));
    const isGlued = shown.startsWith('(') && /\S/.test(text.charAt(start - 1));
    return shown && (isGlued ? ' ' : space) + shown.replace(PRIVATE_USE, '');
  });
}

function sourcesOf(reference: Fields): string {
  const sources = [reference, ...list(reference.items).map(fields)].filter(({ url }) => /^https?:/.test(string(url)));
  const links = sources.map(({ attribution, title, url }) => link(string(attribution) || string(title), string(url)));
  return links.length > 0 ? `(${links.join(', ')})` : '';
}

/** A marker for a person, place or product is a word of the sentence, as in `entity["city","Lisbon"]`. */
function nameIn(marker: string): string {
  const [kind, data = ''] = marker.slice(1, -1).split('\ue202');
  return kind?.endsWith('entity') ? string(list(parseStructure(data))[1]) : '';
}
