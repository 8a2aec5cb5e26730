import { Check } from 'lucide-react';
import { type ReactNode, useEffect, useMemo, useState } from 'react';
import type { ConversationSummary } from '../../shared/conversations.ts';
import { engine } from '../engine.ts';
import { loadedConversations } from '../sidebar/list.ts';
import { report } from '../ui/notices.ts';
import { Picker } from '../ui/Picker.tsx';
import { PickerDialog } from '../ui/PickerDialog.tsx';
import { type Destination, findDestinations } from './destinations.ts';
import { Keys } from './Keys.tsx';
import { closePalette } from './palette.ts';
import './palette.css';

/** Older ones are left to search, which the last row offers. */
const RECENT_CONVERSATIONS = 200;
const LONGEST_QUERY = 200;

export function PaletteDialog(): ReactNode {
  const [query, setQuery] = useState('');
  const [conversations, setConversations] = useState<ConversationSummary[]>(loadedConversations);
  const items = useMemo(() => findDestinations(query.trim(), conversations), [query, conversations]);

  useEffect(() => {
    engine.conversations.list({ limit: RECENT_CONVERSATIONS }).then(setConversations, report);
  }, []);

  return (
    <PickerDialog title="Command palette" onClose={closePalette}>
      <Picker
        label="Command or conversation"
        listLabel="Commands and conversations"
        placeholder="Run a command, or go to a conversation"
        query={query}
        maxLength={LONGEST_QUERY}
        items={items}
        empty={null}
        renderItem={(item) => <Row {...item} />}
        onQuery={setQuery}
        onPick={({ go }) => {
          closePalette();
          go();
        }}
      />
    </PickerDialog>
  );
}

function Row({ icon: Icon, label, shortcut, isChecked, isDisabled }: Destination): ReactNode {
  return (
    <div className="palette-row" data-disabled={isDisabled || undefined}>
      <Icon size={15} aria-hidden />
      <span dir="auto">{label}</span>
      {isChecked && <Check size={14} role="img" aria-label="On" />}
      {isDisabled && <small>Not now</small>}
      {shortcut && <Keys shortcut={shortcut} />}
    </div>
  );
}
