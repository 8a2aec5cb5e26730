import { Tabs } from '@base-ui/react/tabs';
import type { ReactNode } from 'react';
import type { Settings } from '../../shared/settings.ts';
import { AccountSettings } from '../accounts/AccountSettings.tsx';
import { CompactionFields } from '../compaction/CompactionFields.tsx';
import { WritingFields } from '../composer/WritingFields.tsx';
import { type SettingsSection, closeDialog } from '../dialogs.ts';
import { useCatalogue } from '../models/catalogue.ts';
import { ModelSettings } from '../models/ModelSettings.tsx';
import { ToolSettings } from '../tools/ToolSettings.tsx';
import { DataSettings } from '../transfer/DataSettings.tsx';
import { NotificationSetting } from '../turns/NotificationSetting.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { FormProblem } from '../ui/Form.tsx';
import { AppearanceFields } from './AppearanceFields.tsx';
import { HookSettings } from './HookSettings.tsx';
import './settings.css';
import { changeSettings, useSettings } from './settings.ts';
import { TextSetting } from './TextSetting.tsx';

const MODEL_LIST = 'settings-models';

export const SECTIONS: Record<SettingsSection, { label: string; content: ReactNode }> = {
  general: { label: 'General', content: <FileSettings Fields={GeneralFields} /> },
  appearance: { label: 'Appearance', content: <FileSettings Fields={AppearanceFields} /> },
  accounts: { label: 'Accounts', content: <AccountSettings /> },
  models: { label: 'Models', content: <FileSettings Fields={ModelFields} /> },
  compaction: {
    label: 'Compaction',
    content: (
      <>
        <FileSettings Fields={(props) => <CompactionFields {...props} modelList={MODEL_LIST} />} />
        <HookSettings />
      </>
    ),
  },
  tools: { label: 'Tools', content: <ToolSettings /> },
  data: { label: 'Data', content: <DataSettings /> },
};

export function SettingsDialog({ section }: { section: SettingsSection }): ReactNode {
  const models = useCatalogue(null);
  const sections = Object.entries(SECTIONS);
  return (
    <Dialog title="Settings" className="settings" onClose={closeDialog}>
      <Tabs.Root className="settings-tabs" defaultValue={section} orientation="vertical">
        <Tabs.List>
          {sections.map(([value, { label }]) => (
            <Tabs.Tab key={value} value={value}>
              {label}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        {sections.map(([value, { content }]) => (
          <Tabs.Panel key={value} value={value} tabIndex={-1}>
            {content}
          </Tabs.Panel>
        ))}
      </Tabs.Root>
      <datalist id={MODEL_LIST}>
        {models.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </datalist>
    </Dialog>
  );
}

/** Fields that are kept in settings.json, which is left alone while it is malformed. */
function FileSettings({ Fields }: { Fields: (props: { settings: Settings }) => ReactNode }): ReactNode {
  const state = useSettings();
  return (
    state && (
      <fieldset className="form" disabled={state.problem !== null}>
        {state.problem && <FormProblem problem={state.problem} />}
        <Fields settings={state.settings} />
        <p className="hint settings-path">Saved as you go, in {state.path}</p>
      </fieldset>
    )
  );
}

function GeneralFields({ settings }: { settings: Settings }): ReactNode {
  return (
    <>
      <TextSetting
        label="Instructions"
        hint="Sent with every request. A conversation can add its own."
        placeholder="How should the model answer?"
        rows={4}
        value={settings.instructions}
        onSave={(instructions) => changeSettings(() => ({ instructions }))}
      />
      <WritingFields settings={settings} />
      <NotificationSetting isOn={settings.notifications ?? true} />
    </>
  );
}

function ModelFields({ settings }: { settings: Settings }): ReactNode {
  return (
    <>
      <TextSetting
        label="Default model"
        hint="For conversations that have not chosen one."
        placeholder="Chosen by Pleat"
        list={MODEL_LIST}
        value={settings.model}
        onSave={(model) => changeSettings(() => ({ model }))}
      />
      <TextSetting
        label="Context window"
        hint="In tokens, 1,000 or more. For every model without a window of its own below."
        placeholder="The model’s own"
        type="number"
        min={1000}
        value={settings.contextWindow?.toString()}
        onSave={(tokens) => changeSettings(() => ({ contextWindow: tokens ? Number(tokens) : undefined }))}
      />
      <TextSetting
        label="Temperature"
        hint="From 0, the most predictable, to 2, the most varied. Only for API keys and local servers, and some reasoning models refuse it."
        placeholder="The model’s own"
        type="number"
        min={0}
        max={2}
        step="any"
        value={settings.temperature?.toString()}
        onSave={(typed) => changeSettings(() => ({ temperature: typed ? Number(typed) : undefined }))}
      />
      <ModelSettings settings={settings} />
    </>
  );
}
