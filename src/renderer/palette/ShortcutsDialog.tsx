import type { ReactNode } from 'react';
import { COMMANDS, type Command, NEW_WINDOW } from '../../shared/commands.ts';
import { COMMAND_IDS } from '../commands.ts';
import { closeDialog } from '../dialogs.ts';
import { isDesktop } from '../engine.ts';
import { useSettings } from '../settings/settings.ts';
import { shortcutOf } from '../shell/shortcuts.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { Keys } from './Keys.tsx';
import './palette.css';

type Row = [label: string, ...shortcuts: string[]];

export function ShortcutsDialog(): ReactNode {
  const isEnterSend = useSettings((state) => state?.settings.sendKey !== 'ctrl-enter');
  const groups: Record<string, Row[]> = {
    General: [
      ...commandsIn('File', 'Edit', 'Pleat', 'Help', undefined),
      ...(isDesktop ? [[NEW_WINDOW.label, NEW_WINDOW.shortcut] satisfies Row] : []),
    ],
    View: commandsIn('View'),
    Conversation: commandsIn('Conversation'),
    Writing: [
      ['Send', isEnterSend ? 'Enter' : 'CmdOrCtrl+Enter'],
      ['New line', isEnterSend ? 'Shift+Enter' : 'Enter'],
      ['Edit your last message', 'Up'],
      ['Slash commands', '/'],
      ['Complete a command', 'Tab'],
    ],
    Reading: [
      ['Previous or next message', 'Alt+Up', 'Alt+Down'],
      ['Actions of a message', 'Tab'],
    ],
    'Lists and dialogs': [
      ['Move', 'Up', 'Down'],
      ['Move further', 'PageUp', 'PageDown'],
      ['Choose', 'Enter'],
      ['Menu of a sidebar row', 'Shift+F10'],
      ['Close', 'Escape'],
    ],
  };
  return (
    <Dialog title="Keyboard shortcuts" className="shortcuts" onClose={closeDialog}>
      <div className="shortcuts-groups" role="group" aria-label="Shortcuts" tabIndex={0}>
        <div>
          {Object.entries(groups).map(([title, rows]) => (
            <section key={title}>
              <h3>{title}</h3>
              <dl>
                {rows.map(([label, ...shortcuts]) => (
                  <div key={label}>
                    <dt>{label}</dt>
                    <dd>
                      {shortcuts.map((shortcut) => (
                        <Keys key={shortcut} shortcut={shortcut} />
                      ))}
                    </dd>
                  </div>
                ))}
              </dl>
            </section>
          ))}
        </div>
      </div>
    </Dialog>
  );
}

function commandsIn(...menus: Command['menu'][]): Row[] {
  return COMMAND_IDS.flatMap((id): Row[] => {
    const { label, menu }: Command = COMMANDS[id];
    const shortcut = shortcutOf(id);
    return shortcut && menus.includes(menu) ? [[label.replace('…', ''), shortcut]] : [];
  });
}
