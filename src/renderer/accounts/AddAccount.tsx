import { type ReactNode, useState } from 'react';
import type { AccountKind, SignInMethod } from '../../shared/accounts.ts';
import { Button } from '../ui/Button.tsx';
import { KeyForm } from './KeyForm.tsx';
import { SignIn } from './SignIn.tsx';
import './accounts.css';

interface Login {
  kind: AccountKind;
  heading: string;
  note: string;
  methods: { method: SignInMethod; label: string }[];
}

const LOGINS: Login[] = [
  {
    kind: 'codex',
    heading: 'Use a ChatGPT plan with the Codex login',
    note: 'OpenAI does not document this login for other apps, so it may stop working.',
    methods: [
      { method: 'codex-browser', label: 'Sign in with a browser' },
      { method: 'codex-device', label: 'Use a device code' },
    ],
  },
];

interface Props {
  /** Offers only the ways into this kind of account. */
  only?: AccountKind;
  onDone: () => void;
  onCancel?: () => void;
}

export function AddAccount({ only, onDone, onCancel }: Props): ReactNode {
  const [method, setMethod] = useState<SignInMethod | null>(null);
  if (method) return <SignIn method={method} onDone={onDone} onCancel={() => setMethod(null)} />;
  return (
    <div className="add-account">
      {!only && <KeyForm onDone={onDone} onCancel={onCancel} />}
      {LOGINS.filter(({ kind }) => !only || kind === only).map(({ kind, heading, note, methods }) => (
        <section key={kind} className="login">
          <h2>{heading}</h2>
          <div>
            {methods.map((choice) => (
              <Button key={choice.method} onClick={() => setMethod(choice.method)}>
                {choice.label}
              </Button>
            ))}
          </div>
          <p className="hint">{note}</p>
        </section>
      ))}
      {only && (
        <div className="form-actions">
          <Button onClick={onCancel}>Cancel</Button>
        </div>
      )}
    </div>
  );
}
