import type { ReactNode } from 'react';
import type { ConversationSummary } from '../../shared/conversations.ts';
import { MAX_TITLE_LENGTH } from '../../shared/limits.ts';
import { engine } from '../engine.ts';
import { ProjectInstructions } from '../projects/ProjectDialogs.tsx';
import { Field } from '../ui/Field.tsx';
import { FormDialog } from '../ui/FormDialog.tsx';
import { changeCurrent, optionsOf, useCurrent } from './current.ts';

interface Props {
  conversation: ConversationSummary;
}

export function RenameDialog({ conversation: { id, title } }: Props): ReactNode {
  return (
    <FormDialog
      title="Rename conversation"
      submitLabel="Rename"
      onSubmit={(valueOf) => engine.conversations.update({ conversation: id, changes: { title: valueOf('title') } })}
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
    </FormDialog>
  );
}

export function InstructionsDialog(): ReactNode {
  const { instructions, project } = useCurrent(optionsOf);
  return (
    <FormDialog
      title="Instructions"
      submitLabel="Save"
      onSubmit={(valueOf) => changeCurrent({ instructions: valueOf('instructions').trim() || null })}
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
    </FormDialog>
  );
}
