import { type ReactNode, useEffect, useState } from 'react';
import type { Backup } from '../../shared/backups.ts';
import { COMMANDS, type CommandId } from '../../shared/commands.ts';
import { runCommand, tryCommand } from '../commands.ts';
import { closeDialog } from '../dialogs.ts';
import { engine } from '../engine.ts';
import { Button } from '../ui/Button.tsx';
import { report } from '../ui/notices.ts';
import { dateOf } from './RestoreDialog.tsx';
import './transfer.css';

export function DataSettings(): ReactNode {
  const [folder, setFolder] = useState('');
  const [newest, setNewest] = useState<Backup>();
  const [isBackingUp, setBackingUp] = useState(false);
  useEffect(() => void engine.about().then(({ dataFolder }) => setFolder(dataFolder), report), []);
  useEffect(() => void engine.backups.list().then(([backup]) => setNewest(backup), report), [isBackingUp]);

  const backUp = (): void => {
    setBackingUp(true);
    void tryCommand('back-up', '').then(() => setBackingUp(false));
  };
  return (
    <div className="form data-settings">
      <Section
        title="Import"
        hint="From ChatGPT, Claude, Codex or Pleat. You can also drop files on the window. Importing again adds only what is new."
      >
        <Leave to="import" />
        <Leave to="import-folder" />
      </Section>
      <Section title="Export" hint="One conversation or all, as Markdown or JSON.">
        <Leave to="export" />
      </Section>
      <Section
        title="Backups"
        hint={`Made daily. ${newest ? `The newest is from ${dateOf(newest)}.` : 'There is none yet.'}`}
      >
        <Button disabled={isBackingUp} onClick={backUp}>
          {COMMANDS['back-up'].label}
        </Button>
        <Leave to="restore" />
      </Section>
      <p className="hint settings-path">Your data is in {folder}</p>
    </div>
  );
}

function Section({ title, hint, children }: { title: string; hint: string; children: ReactNode }): ReactNode {
  return (
    <section>
      <h3>{title}</h3>
      <p className="hint">{hint}</p>
      {children}
    </section>
  );
}

/** Closes Settings, which would cover what the command shows. */
function Leave({ to }: { to: CommandId }): ReactNode {
  const run = (): void => {
    closeDialog();
    runCommand(to);
  };
  return <Button onClick={run}>{COMMANDS[to].label}</Button>;
}
