import type { ReactNode } from 'react';
import type { ChosenStrategy } from '../../shared/compaction.ts';
import type { Settings } from '../../shared/settings.ts';
import { changeSettings } from '../settings/settings.ts';
import { TextSetting } from '../settings/TextSetting.tsx';
import { Field } from '../ui/Field.tsx';
import { Switch } from '../ui/Switch.tsx';

const STRATEGIES: Record<ChosenStrategy | 'auto', { label: string; hint: string }> = {
  auto: { label: 'Best for the account', hint: 'Native where the account has it, and otherwise a summary.' },
  v1: {
    label: 'Native, in one call',
    hint: 'For API keys. Only the same account can read the result. V1: responses/compact.',
  },
  v2: {
    label: 'Native, streamed',
    hint: 'For the Codex login and API keys. Only the same account can read the result. V2: compaction_trigger.',
  },
  'in-stream': {
    label: 'Native, within a reply',
    hint: 'For Sign in with ChatGPT. Only the same account can read the result. In-stream: context_management.',
  },
  summary: {
    label: 'Summary',
    hint: 'The model writes a summary in plain text. It works with every account and model.',
  },
  fresh: { label: 'Fresh start', hint: 'The model forgets the compacted messages altogether. It costs nothing.' },
};

export function CompactionFields({ settings, modelList }: { settings: Settings; modelList: string }): ReactNode {
  const { strategy = 'auto', model, auto = true, ahead = true, useChatGPT = true } = settings.compaction ?? {};
  return (
    <>
      <Toggle name="auto" label="Compact automatically" isOn={auto}>
        When the context reaches 90% of the window.
      </Toggle>
      {auto && (
        <Toggle name="ahead" label="Prepare ahead of need" isOn={ahead}>
          Starts in the background at 75%, so that you need not wait. It costs tokens, even if the conversation ends
          before the result is used.
        </Toggle>
      )}
      <Field label="Strategy" hint={STRATEGIES[strategy].hint}>
        {(props) => (
          <select
            {...props}
            value={strategy}
            onChange={({ target }) => change({ strategy: target.value as typeof strategy })}
          >
            {Object.entries(STRATEGIES).map(([value, { label }]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </select>
        )}
      </Field>
      <TextSetting
        label="Compaction model"
        hint="Only compaction uses it."
        placeholder="The conversation’s model"
        list={modelList}
        value={model}
        onSave={(chosen) => change({ model: chosen })}
      />
      <Toggle name="useChatGPT" label="Use ChatGPT for compaction" isOn={useChatGPT}>
        When this is off, conversations on a ChatGPT plan are compacted with your API key, and billed to it.
      </Toggle>
    </>
  );
}

interface ToggleProps {
  name: 'auto' | 'ahead' | 'useChatGPT';
  label: string;
  isOn: boolean;
  children: string;
}

function Toggle({ name, label, isOn, children }: ToggleProps): ReactNode {
  return (
    <div>
      <Switch label={label} isOn={isOn} onToggle={() => change({ [name]: !isOn })} />
      <p className="hint">{children}</p>
    </div>
  );
}

function change(changes: Settings['compaction']): void {
  changeSettings(({ compaction }) => ({ compaction: { ...compaction, ...changes } }));
}
