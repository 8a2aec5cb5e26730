import type { ReactNode } from 'react';
import type { ConversationSummary } from '../../shared/conversations.ts';
import { closeDialog } from '../dialogs.ts';
import { engine } from '../engine.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { Field } from '../ui/Field.tsx';
import { Form } from '../ui/Form.tsx';

interface Props {
  conversation: ConversationSummary;
}

export function SummaryDialog({ conversation: { id } }: Props): ReactNode {
  return (
    <Dialog title="Compact with a summary" onClose={closeDialog}>
      <Form
        submitLabel="Write the summary"
        onSubmit={(valueOf) =>
          engine.compaction.start({ conversation: id, strategy: 'summary', focus: valueOf('focus') || undefined })
        }
        onDone={closeDialog}
        onCancel={closeDialog}
      >
        <Field label="What should it keep?" hint="Optional. You can also type /compact, then what to keep.">
          {(props) => (
            <input
              {...props}
              name="focus"
              dir="auto"
              autoComplete="off"
              placeholder="The decisions, and the reasons for them"
            />
          )}
        </Field>
      </Form>
    </Dialog>
  );
}

export function FreshDialog({ conversation: { id } }: Props): ReactNode {
  return (
    <Dialog title="Start fresh?" onClose={closeDialog}>
      <Form
        submitLabel="Start fresh"
        onSubmit={() => engine.compaction.start({ conversation: id, strategy: 'fresh' })}
        onDone={closeDialog}
        onCancel={closeDialog}
      >
        <p>
          The model will go on with your instructions and none of the messages so far. They all stay here for you to
          read.
        </p>
      </Form>
    </Dialog>
  );
}
