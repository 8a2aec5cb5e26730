import type { ReactNode } from 'react';
import type { ConversationSummary } from '../../shared/conversations.ts';
import { MAX_TITLE_LENGTH } from '../../shared/limits.ts';
import { closeDialog } from '../dialogs.ts';
import { engine } from '../engine.ts';
import { ProjectInstructions } from '../projects/ProjectDialogs.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Field } from '../ui/Field.tsx';
import { Form } from '../ui/Form.tsx';
import { changeCurrent, optionsOf, useCurrent } from './current.ts';

interface Props {
  conversation: ConversationSummary;
}

const CLOSING = { onDone: closeDialog, onCancel: closeDialog };

export function RenameDialog({ conversation: { id, title } }: Props): ReactNode {
  return (
    <Dialog title="Rename conversation" onClose={closeDialog}>
      <Form
        submitLabel="Rename"
        onSubmit={(valueOf) => engine.conversations.update({ conversation: id, changes: { title: valueOf('title') } })}
        {...CLOSING}
      >
        <input
          className="input"
          name="title"
          aria-label="Title"
          dir="auto"
          autoComplete="off"
          maxLength={MAX_TITLE_LENGTH}
          defaultValue={title}
          onFocus={(event) => event.target.select()}
        />
      </Form>
    </Dialog>
  );
}

export function InstructionsDialog(): ReactNode {
  const { instructions, project } = useCurrent(optionsOf);
  return (
    <Dialog title="Instructions" onClose={closeDialog}>
      <Form
        submitLabel="Save"
        onSubmit={(valueOf) => changeCurrent({ instructions: valueOf('instructions').trim() || null })}
        {...CLOSING}
      >
        <Field
          label="For this conversation"
          hint="Added to those in Settings. They go with every request and are never compacted."
        >
          {(props) => (
            <textarea
              {...props}
              name="instructions"
              dir="auto"
              rows={project ? 5 : 8}
              placeholder="How should the model answer here?"
              defaultValue={instructions ?? ''}
            />
          )}
        </Field>
        <ProjectInstructions project={project} />
      </Form>
    </Dialog>
  );
}
