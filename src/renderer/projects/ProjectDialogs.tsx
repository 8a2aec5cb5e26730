import { Check, Folder, FolderMinus, FolderPlus } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { MAX_TITLE_LENGTH } from '../../shared/limits.ts';
import type { ProjectSummary } from '../../shared/sidebar.ts';
import { move } from '../conversations/actions.ts';
import { closeDialog } from '../dialogs.ts';
import { engine } from '../engine.ts';
import { useList } from '../sidebar/list.ts';
import { Field } from '../ui/Field.tsx';
import { FormDialog } from '../ui/FormDialog.tsx';
import { report } from '../ui/notices.ts';
import { Picker } from '../ui/Picker.tsx';
import { PickerDialog } from '../ui/PickerDialog.tsx';
import { useProject } from './projects.ts';
import './projects.css';

/** With no project, it makes one. */
export function ProjectDialog({ project: id }: { project: string | null }): ReactNode {
  const project = useProject(id);
  if (id !== null && !project) return null;
  return (
    <FormDialog
      title={project ? 'Project' : 'New project'}
      submitLabel={project ? 'Save' : 'Create'}
      onSubmit={(valueOf) => {
        const fields = { name: valueOf('name'), instructions: valueOf('instructions') };
        return id === null ? engine.projects.create(fields) : engine.projects.update({ project: id, ...fields });
      }}
    >
      <Field label="Name">
        {(props) => (
          <input
            {...props}
            name="name"
            dir="auto"
            autoComplete="off"
            maxLength={MAX_TITLE_LENGTH}
            defaultValue={project?.name}
          />
        )}
      </Field>
      <Field
        label="Instructions"
        hint="Every conversation in the project carries them, after those in Settings and before its own."
      >
        {(props) => (
          <textarea
            {...props}
            name="instructions"
            dir="auto"
            rows={7}
            placeholder="What should the model know, and how should it answer?"
            defaultValue={project?.instructions}
          />
        )}
      </Field>
    </FormDialog>
  );
}

export function DeleteProjectDialog({ project }: { project: ProjectSummary }): ReactNode {
  return (
    <FormDialog
      title="Delete project?"
      submitLabel="Delete"
      variant="danger"
      onSubmit={() => engine.projects.delete({ project: project.id })}
    >
      <p>“{project.name}” and its instructions will be deleted. Its conversations stay, listed by date.</p>
    </FormDialog>
  );
}

/** With no id, a project still to be made. With a null id, no project. */
interface Destination {
  id?: string | null;
  name: string;
}

export function MoveDialog({ conversation }: { conversation: { id: string; project: string | null } }): ReactNode {
  const [projects] = useState(() => useList.getState()?.projects ?? []);
  const [query, setQuery] = useState('');
  const items = useMemo((): Destination[] => {
    const typed = query.trim();
    const matches = projects.filter(({ name }) => name.toLowerCase().includes(typed.toLowerCase()));
    if (!typed) return conversation.project ? [...matches, { id: null, name: 'No project' }] : matches;
    return matches.some(({ name }) => name.length === typed.length) ? matches : [...matches, { name: typed }];
  }, [projects, query, conversation]);

  async function pick({ id, name }: Destination): Promise<void> {
    closeDialog();
    await move(conversation.id, id === undefined ? (await engine.projects.create({ name, instructions: '' })).id : id);
  }

  return (
    <PickerDialog title="Move to project" onClose={closeDialog}>
      <Picker
        label="Project"
        listLabel="Projects"
        placeholder="Move to a project, or name a new one"
        maxLength={MAX_TITLE_LENGTH}
        query={query}
        items={items}
        empty={<p className="destination">There are no projects yet. Type a name to make the first.</p>}
        onQuery={setQuery}
        onPick={(item) => void pick(item).catch(report)}
        renderItem={({ id, name }) => {
          const Icon = id ? Folder : id === null ? FolderMinus : FolderPlus;
          return (
            <div className="destination">
              <Icon size={16} />
              <span dir="auto">{id === undefined ? `New project “${name}”` : name}</span>
              {id === conversation.project && <Check size={16} role="img" aria-label="Current" />}
            </div>
          );
        }}
      />
    </PickerDialog>
  );
}

/** What the open conversation carries from its project. */
export function ProjectInstructions({ project: id }: { project: string | null }): ReactNode {
  const project = useProject(id);
  if (!project?.instructions) return null;
  return (
    <Field label={`From the project “${project.name}”`}>
      {(props) => (
        <textarea {...props} className="input inherited" dir="auto" rows={3} readOnly value={project.instructions} />
      )}
    </Field>
  );
}
