import type { ReactNode } from 'react';
import type { EntryRow } from '../../shared/transcript.ts';
import { useCurrent } from '../conversations/current.ts';
import type { MenuItem } from '../ui/Menu.tsx';
import { MenuButton } from '../ui/MenuButton.tsx';
import { report } from '../ui/notices.ts';
import { askToDeleteTurn, fork, quote } from './actions.ts';

export function TurnMenu({ conversation, row }: { conversation: string; row: EntryRow }): ReactNode {
  const items = (): MenuItem[] => [
    { label: 'Quote', isDisabled: !row.text, run: () => quote(row.text) },
    { label: 'Fork from here', run: () => void fork(conversation, row.id).catch(report) },
    {
      label: 'Delete this turn',
      startsGroup: true,
      isDisabled: useCurrent.getState().conversation?.isReplying,
      run: () => void askToDeleteTurn(conversation, row.id).catch(report),
    },
  ];
  return <MenuButton label="More actions" items={items} />;
}
