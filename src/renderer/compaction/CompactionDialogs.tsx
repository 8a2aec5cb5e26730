import { type ReactNode, useCallback, useMemo, useState } from 'react';
import type { ConversationSummary } from '../../shared/conversations.ts';
import { Sections } from '../context/inspector/Sections.tsx';
import { useCurrent } from '../conversations/current.ts';
import { useLatest } from '../conversations/latest.ts';
import { engine, problemOf } from '../engine.ts';
import { Field } from '../ui/Field.tsx';
import { FormDialog } from '../ui/FormDialog.tsx';
import { Switch } from '../ui/Switch.tsx';
import './checkpoint.css';

interface Props {
  conversation: ConversationSummary;
}

export function SummaryDialog({ conversation: { id } }: Props): ReactNode {
  return (
    <FormDialog
      title="Compact with a summary"
      submitLabel="Write the summary"
      onSubmit={(valueOf) =>
        engine.compaction.start({ conversation: id, strategy: 'summary', focus: valueOf('focus') || undefined })
      }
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
    </FormDialog>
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
      <FormDialog title="Start fresh?" submitLabel="Start fresh" onSubmit={start}>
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
      </FormDialog>
    )
  );
}
