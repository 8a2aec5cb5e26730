import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Account, SignInMethod } from '../../shared/accounts.ts';
import { Button } from '../ui/Button.tsx';
import { KeyForm } from './KeyForm.tsx';
import { SignIn } from './SignIn.tsx';
import './accounts.css';

interface Props {
  /** The login that signs in again. Only its own ways in are offered. */
  renewed?: Account;
  onDone: () => void;
  onCancel?: () => void;
}

interface LoginProps {
  onChoose: (method: SignInMethod) => void;
}

export function AddAccount({ renewed, onDone, onCancel }: Props): ReactNode {
  const [method, setMethod] = useState<SignInMethod | null>(null);
  if (method) return <SignIn method={method} account={renewed?.id} onDone={onDone} onCancel={() => setMethod(null)} />;
  if (renewed) {
    const Login = renewed.kind === 'codex' ? CodexLogin : ChatGptLogin;
    return (
      <div className="add-account">
        <Login onChoose={setMethod} />
        <div className="form-actions">
          <Button onClick={onCancel}>Cancel</Button>
        </div>
      </div>
    );
  }
  return (
    <div className="add-account">
      <ChatGptLogin onChoose={setMethod} />
      <p className="add-account-or">or</p>
      <KeyForm onDone={onDone} onCancel={onCancel} />
      <details
        className="other-ways"
        onToggle={({ currentTarget }) => currentTarget.scrollIntoView({ block: 'nearest' })}
      >
        <summary>
          Other ways
          <ChevronRight size={13} />
        </summary>
        <CodexLogin onChoose={setMethod} />
      </details>
    </div>
  );
}

function ChatGptLogin({ onChoose }: LoginProps): ReactNode {
  return (
    <section className="login">
      <Button variant="primary" autoFocus onClick={() => onChoose('chatgpt')}>
        Continue with ChatGPT
      </Button>
      <p className="hint">Uses your Plus or Pro plan.</p>
    </section>
  );
}

function CodexLogin({ onChoose }: LoginProps): ReactNode {
  return (
    <section className="login login-codex">
      <h2>Codex login</h2>
      <p className="hint">
        The only way to Codex’s own compaction (V2) on a plan. OpenAI does not document this login for other apps, so it
        may stop working.
      </p>
      <div>
        <Button onClick={() => onChoose('codex-browser')}>Sign in with a browser</Button>
        <Button onClick={() => onChoose('codex-device')}>Use a device code</Button>
      </div>
    </section>
  );
}
