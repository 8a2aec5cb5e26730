import { type ReactNode, useCallback, useMemo, useState } from 'react';
import type { ConversationSummary } from '../../shared/conversations.ts';
import { Sections } from '../context/inspector/Sections.tsx';
import { useLatest } from '../context/latest.ts';
import { useCurrent } from '../conversations/current.ts';
import { closeDialog } from '../dialogs.ts';
import { engine, problemOf } from '../engine.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { Field } from '../ui/Field.tsx';
import { Form } from '../ui/Form.tsx';
import { Switch } from '../ui/Switch.tsx';
import './checkpoint.css';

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

export function FreshDialog({ conversation: { id: conversation } }: Props): ReactNode {
  const [recallsPastFresh, setRecalls] = useState(useCurrent.getState().conversation?.recallsPastFresh ?? false);
  const query = useMemo(() => ({ conversation, fresh: { recallsPastFresh } }), [conversation, recallsPastFresh]);
  const load = useCallback(() => engine.inspector.request(query).catch(problemOf), [query]);
  const preview = useLatest(conversation, load);

  async function start(): Promise<void> {
    await engine.conversations.update({ conversation, changes: query.fresh });
    await engine.compaction.start({ conversation, strategy: 'fresh' });
  }

  return (
    preview && (
      <Dialog title="Start fresh?" onClose={closeDialog}>
        <Form submitLabel="Start fresh" onSubmit={start} onDone={closeDialog} onCancel={closeDialog}>
          {'sections' in preview ? (
            <>
              <p>The model will go on with only what is listed below. Every message stays here for you to read.</p>
              <Sections query={query} request={preview} />
            </>
          ) : (
            <p>{preview.message}</p>
          )}
          <div className="fresh-recall">
            <Switch
              label="Let the model look up earlier messages"
              isOn={recallsPastFresh}
              onToggle={() => setRecalls(!recallsPastFresh)}
            />
          </div>
        </Form>
      </Dialog>
    )
  );
}
