import { Exporting } from '../store/exporting.ts';
import type { Store } from '../store/store.ts';
import {
  FORMAT,
  attachmentFields,
  checkpointFields,
  conversationFields,
  entryFields,
  pinFields,
} from './formats/pleat-schema.ts';

interface Fields {
  shape: object;
}

/**
 * Every branch, checkpoint, pin and attachment, one to a line. In a zip, the attachments' bytes go beside it.
 * It reads as it is consumed: hold a snapshot if the conversation may change meanwhile.
 */
export function* exportJson(store: Store, id: string, isInZip: boolean): Generator<string> {
  const exporting = new Exporting(store.sql);
  const conversation = pick(conversationFields, {
    ...store.conversations.get(id),
    ...exporting.origin(id),
    project: store.projects.find(store.conversations.get(id).project) ?? null,
    head: exporting.nameOf('entry', store.branches.head(id)?.id ?? null),
    reasoningFloor: exporting.nameOf('entry', store.conversations.reasoningFloor(id)),
  });
  yield JSON.stringify({ ...FORMAT, ...conversation }).slice(0, -1);
  yield* arrayField('entries', entryFields, exporting.entries(id), (entry) => entry);
  const checkpoints = store.checkpoints.ids(id);
  // A fresh start outlives the checkpoint before it when a turn is deleted.
  const linkTo = (other?: number | null): string | null =>
    other && checkpoints.includes(other) ? exporting.nameOf('checkpoint', other) : null;
  yield* arrayField('checkpoints', checkpointFields, checkpoints, (checkpointId) => {
    const checkpoint = store.checkpoints.get(checkpointId);
    return {
      ...checkpoint,
      id: exporting.nameOf('checkpoint', checkpointId),
      anchor: exporting.nameOf('entry', checkpoint?.anchor ?? null),
      previous: linkTo(checkpoint?.previous),
      edits: linkTo(checkpoint?.edits),
    };
  });
  yield* arrayField('pins', pinFields, store.pins.list(id), (pin) => ({
    ...pin,
    entry: exporting.nameOf('entry', pin.entry),
    after: exporting.nameOf('entry', pin.after),
  }));
  yield* arrayField('attachments', attachmentFields, exporting.attachments(id), (attachment) =>
    isInZip ? attachment : { ...attachment, data: store.attachments.read(attachment.id)?.toString('base64') },
  );
  yield '}\n';
}

/** Only the format's fields leave, so nothing about an account can slip in. */
function pick({ shape }: Fields, value: object): object {
  return Object.fromEntries(Object.keys(shape).map((key) => [key, (value as Record<string, unknown>)[key]]));
}

function* arrayField<T>(name: string, fields: Fields, rows: Iterable<T>, read: (row: T) => object): Generator<string> {
  yield `,\n"${name}":[`;
  let separator = '';
  for (const row of rows) {
    yield `${separator}\n${JSON.stringify(pick(fields, read(row)))}`;
    separator = ',';
  }
  yield '\n]';
}
