import { type ReactNode, useRef, useState } from 'react';
import { type Account, OPENAI_URL } from '../../shared/accounts.ts';
import { LOCAL_SERVERS } from '../../shared/local-servers.ts';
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
  const [baseUrl, setBaseUrl] = useState('');
  const local = LOCAL_SERVERS.find((server) => server.baseUrl === baseUrl);
  const keyInput = useRef<HTMLInputElement>(null);

  /** A key typed for another server must not go to this one. */
  function choosePreset(url: string): void {
    setBaseUrl(url === baseUrl ? '' : url);
    if (keyInput.current) keyInput.current.value = '';
  }

  const addKey = (valueOf: (name: string) => string): Promise<Account> =>
    engine.accounts.addKey({
      key: valueOf('key').trim(),
      baseUrl: account?.baseUrl ?? (baseUrl.trim() || undefined),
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
          <input
            {...props}
            ref={keyInput}
            name="key"
            type="password"
            placeholder={local ? `None needed for ${local.name}` : 'sk-…'}
            autoComplete="off"
            autoFocus={!!account}
          />
        )}
      </Field>
      {!account && (
        <Field label="Base URL (optional)">
          {(props) => (
            <input
              {...props}
              value={baseUrl}
              onChange={(event) => setBaseUrl(event.target.value)}
              inputMode="url"
              placeholder={OPENAI_URL}
              spellCheck={false}
            />
          )}
        </Field>
      )}
      {!account && (
        <div className="local-servers" role="group" aria-label="On this computer">
          On this computer
          {LOCAL_SERVERS.map((server) => (
            <button
              key={server.name}
              type="button"
              aria-pressed={server === local}
              onClick={() => choosePreset(server.baseUrl)}
            >
              {server.name}
            </button>
          ))}
        </div>
      )}
    </Form>
  );
}
