import type { ReactNode } from 'react';
import { type Account, OPENAI_URL } from '../../shared/accounts.ts';
import { engine } from '../engine.ts';
import { Field } from '../ui/Field.tsx';
import { Form } from '../ui/Form.tsx';

interface Props {
  /** The account whose key is replaced. */
  account?: Account;
  onDone: () => void;
  onCancel?: () => void;
}

export function KeyForm({ account, onDone, onCancel }: Props): ReactNode {
  const addKey = (valueOf: (name: string) => string): Promise<Account> =>
    engine.accounts.addKey({
      key: valueOf('key').trim(),
      baseUrl: account?.baseUrl ?? (valueOf('baseUrl').trim() || undefined),
      account: account?.id,
    });
  return (
    <Form
      variant={account ? 'primary' : 'secondary'}
      submitLabel={account ? 'Save key' : 'Continue'}
      onSubmit={addKey}
      onDone={onDone}
      onCancel={onCancel}
    >
      <Field label={account ? `New API key for ${account.label}` : 'API key'}>
        {(props) => (
          <input {...props} name="key" type="password" placeholder="sk-…" autoComplete="off" autoFocus={!!account} />
        )}
      </Field>
      {!account && (
        <Field label="Base URL (optional)">
          {(props) => <input {...props} name="baseUrl" inputMode="url" placeholder={OPENAI_URL} spellCheck={false} />}
        </Field>
      )}
    </Form>
  );
}
