import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type Account, ENVIRONMENT_ACCOUNT } from '../../shared/accounts.ts';
import { engine } from '../engine.ts';
import { PlanLimits } from '../models/PlanLimits.tsx';
import { Button } from '../ui/Button.tsx';
import { Form } from '../ui/Form.tsx';
import { report } from '../ui/notices.ts';
import { KIND_LABELS, useAccounts } from './accounts.ts';
import { AddAccount } from './AddAccount.tsx';
import { KeyForm } from './KeyForm.tsx';

type Task = { name: 'add' } | { name: 'renew' | 'remove'; account: Account };

export function AccountSettings(): ReactNode {
  const list = useAccounts();
  const [task, setTask] = useState<Task | null>(null);
  if (!list) return null;
  if (task) return <TaskForm task={task} onEnd={() => setTask(null)} />;
  if (list.accounts.length === 0) return <AddAccount onDone={() => setTask(null)} />;
  return (
    <>
      <ul className="accounts">
        {list.accounts.map((account) => (
          <AccountRow
            key={account.id}
            account={account}
            isDefault={account.id === list.defaultAccount}
            onTask={setTask}
          />
        ))}
      </ul>
      <Button onClick={() => setTask({ name: 'add' })}>
        <Plus size={14} />
        Add account
      </Button>
    </>
  );
}

function TaskForm({ task, onEnd }: { task: Task; onEnd: () => void }): ReactNode {
  const ending = { onDone: onEnd, onCancel: onEnd };
  if (task.name === 'add') return <AddAccount {...ending} />;
  const { account } = task;
  if (task.name === 'renew') {
    return account.kind === 'api-key' ? (
      <KeyForm account={account} {...ending} />
    ) : (
      <AddAccount renewed={account} {...ending} />
    );
  }
  return (
    <Form
      submitLabel="Remove"
      variant="danger"
      onSubmit={() => engine.accounts.remove({ account: account.id })}
      {...ending}
    >
      <p>
        Remove {account.label}? Its conversations stay readable. To go on with one, choose another account beside its
        model.
      </p>
    </Form>
  );
}

interface RowProps {
  account: Account;
  isDefault: boolean;
  onTask: (task: Task) => void;
}

function AccountRow({ account, isDefault, onTask }: RowProps): ReactNode {
  const isStored = account.id !== ENVIRONMENT_ACCOUNT;
  const facts = [
    KIND_LABELS[account.kind],
    account.plan,
    !isStored && 'from OPENAI_API_KEY',
    !account.isSignedIn && 'signed out',
  ];
  return (
    <li>
      <div className="account-name">
        <strong>{account.label}</strong>
        {isDefault && <span className="account-default">Default</span>}
        <p className="hint">{facts.filter(Boolean).join(' · ')}</p>
      </div>
      {!isDefault && (
        <Button variant="ghost" onClick={() => void engine.accounts.setDefault({ account: account.id }).catch(report)}>
          Make default
        </Button>
      )}
      {isStored && (
        <>
          <Button variant="ghost" onClick={() => onTask({ name: 'renew', account })}>
            {account.kind === 'api-key' ? 'Replace key' : 'Sign in again'}
          </Button>
          <Button variant="ghost" onClick={() => onTask({ name: 'remove', account })}>
            Remove
          </Button>
        </>
      )}
      <PlanLimits account={account.id} />
    </li>
  );
}
