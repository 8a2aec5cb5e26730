import type { ReactNode } from 'react';
import type { ChosenStrategy } from '../../shared/compaction.ts';
import type { Settings } from '../../shared/settings.ts';
import { SelectSetting } from '../settings/SelectSetting.tsx';
import { changeSettings } from '../settings/settings.ts';
import { SwitchSetting } from '../settings/SwitchSetting.tsx';
import { TextSetting } from '../settings/TextSetting.tsx';

const LABELS: Record<ChosenStrategy | 'auto', string> = {
  auto: 'Best for the account',
  v1: 'Native, in one call',
  v2: 'Native, streamed',
  'in-stream': 'Native, within a reply',
  summary: 'Summary',
  fresh: 'Fresh start',
};

const HINTS: Record<ChosenStrategy | 'auto', string> = {
  auto: 'Native where the account has it, and otherwise a summary.',
  v1: 'For API keys. Only the same account can read the result. V1: responses/compact.',
  v2: 'For the Codex login and API keys. Only the same account can read the result. V2: compaction_trigger.',
  'in-stream': 'For Sign in with ChatGPT. Only the same account can read the result. In-stream: context_management.',
  summary: 'The model writes a summary in plain text. It works with every account and model.',
  fresh: 'The model forgets the compacted messages altogether. It costs nothing.',
};

export function CompactionFields({ settings, modelList }: { settings: Settings; modelList: string }): ReactNode {
  const { strategy = 'auto', model, auto = true, ahead = true, useChatGPT = true } = settings.compaction ?? {};
  return (
    <>
      <SwitchSetting
        label="Compact automatically"
        hint="When the context reaches 90% of the window."
        isOn={auto}
        onSave={(isOn) => change({ auto: isOn })}
      />
      {auto && (
        <SwitchSetting
          label="Prepare ahead of need"
          hint="Starts in the background at 75%, so that you need not wait. It costs tokens, even if the conversation ends before the result is used."
          isOn={ahead}
          onSave={(isOn) => change({ ahead: isOn })}
        />
      )}
      <SelectSetting
        label="Strategy"
        hint={HINTS[strategy]}
        options={LABELS}
        value={strategy}
        onSave={(chosen) => change({ strategy: chosen })}
      />
      <TextSetting
        label="Compaction model"
        hint="Only compaction uses it."
        placeholder="The conversation’s model"
        list={modelList}
        value={model}
        onSave={(chosen) => change({ model: chosen })}
      />
      <SwitchSetting
        label="Use ChatGPT for compaction"
        hint="When this is off, conversations on a ChatGPT plan are compacted with your API key, and billed to it."
        isOn={useChatGPT}
        onSave={(isOn) => change({ useChatGPT: isOn })}
      />
    </>
  );
}

function change(changes: Settings['compaction']): void {
  changeSettings(({ compaction }) => ({ compaction: { ...compaction, ...changes } }));
}
