import { PleatError } from '../../../shared/errors.ts';
import { formatCount } from '../../../shared/format.ts';
import { type Item, attachmentsOf } from '../../history/items.ts';
import { type Files, type ImportedConversation, UNKNOWN_IDENTITY } from '../imported.ts';
import { FORMAT, conversationFile } from './pleat-schema.ts';

export function isPleatConversation(value: unknown): value is { version: unknown } {
  return typeof value === 'object' && value !== null && 'format' in value && value.format === FORMAT.format;
}

export async function readPleatConversation(value: { version: unknown }, files: Files): Promise<ImportedConversation> {
  if (typeof value.version === 'number' && value.version > FORMAT.version) {
    throw new PleatError('invalid-input', 'It was exported by a newer Pleat. Update Pleat to import it.');
  }
  if (value.version !== FORMAT.version) throw malformed('version');
  const parsed = conversationFile.safeParse(value);
  if (!parsed.success) throw malformed(parsed.error.issues[0]?.path.join('.') ?? '');
  const { id, entries, checkpoints, attachments, ...fields } = parsed.data;

  const entryNames = checkLinks('entries', entries, 'parent');
  checkLinks('checkpoints', checkpoints, 'previous');
  if (fields.head === null ? entries.length > 0 : !entryNames.has(fields.head)) throw malformed('head');
  const adrift = checkpoints.findIndex(({ anchor }) => !entryNames.has(anchor));
  if (adrift >= 0) throw malformed(`checkpoints.${adrift}.anchor`);
  const stray = fields.pins.findIndex(({ entry }) => entry !== null && !entryNames.has(entry));
  if (stray >= 0) throw malformed(`pins.${stray}.entry`);

  // An id is the hash of the bytes, so an altered file counts as a missing one.
  const stored = new Set<string | null | undefined>([null]);
  for (const { id: fileId, data } of attachments) {
    stored.add(
      (data === undefined ? await files.attach(`file-${fileId}`) : files.put(Buffer.from(data, 'base64'), fileId))?.id,
    );
  }
  const items = [...entries.map(({ item }) => item), ...checkpoints.flatMap((checkpoint) => checkpoint.items)];
  const lost = items.flatMap(attachmentsOf).filter((part) => !stored.has(part.id));
  const missing = new Set(lost.map((part) => part.id)).size;
  for (const part of lost) part.id = null;
  for (const part of items.flatMap(attachmentsOf)) if (part.scaled && !stored.has(part.scaled.id)) delete part.scaled;

  return {
    ...fields,
    source: id,
    entries: entries.map(({ id: source, ...entry }) => ({ ...entry, source, identity: ownerOf(entry, [entry.item]) })),
    checkpoints: checkpoints.map(({ id: source, ...checkpoint }) => ({
      ...checkpoint,
      source,
      identity: ownerOf(checkpoint, checkpoint.items),
    })),
    warnings: missing > 0 ? [`The export lacks ${formatCount(missing, 'attached file')}.`] : [],
  };
}

function malformed(field: string): PleatError {
  return new PleatError('invalid-input', `This Pleat export is malformed at "${field}".`);
}

/** Each name is used once and each link points back, which rules out cycles. Returns the names. */
function checkLinks<Link extends string>(
  field: string,
  rows: (Record<'id', string> & Record<Link, string | null>)[],
  link: Link,
): Set<string> {
  const names = new Set<string>();
  for (const [index, row] of rows.entries()) {
    const target: string | null = row[link];
    if (names.has(row.id)) throw malformed(`${field}.${index}.id`);
    if (target !== null && !names.has(target)) throw malformed(`${field}.${index}.${link}`);
    names.add(row.id);
  }
  return names;
}

/** A null identity means that anyone may be sent it, which an encrypted item never may. */
function ownerOf({ identity }: { identity: string | null }, items: Item[]): string | null {
  return identity ?? (items.some((item) => 'encrypted_content' in item) ? UNKNOWN_IDENTITY : null);
}
