import { X } from 'lucide-react';
import { type ReactNode, useEffect, useState, useSyncExternalStore } from 'react';
import { ENVIRONMENT_ACCOUNT } from '../../shared/accounts.ts';
import { useAccounts } from '../accounts/accounts.ts';
import { optionsOf, useCurrent } from '../conversations/current.ts';
import { openDialog } from '../dialogs.ts';
import { engine, useConnection } from '../engine.ts';
import { useSettings } from '../settings/settings.ts';
import { Button } from '../ui/Button.tsx';
import { useLoadFailures } from '../ui/deferred.tsx';
import { IconButton } from '../ui/IconButton.tsx';

export function Banners({ isFirstRun }: { isFirstRun: boolean }): ReactNode {
  const isLost = useConnection((connection) => connection.isLost);
  const problem = useSettings((state) => state?.problem);
  return (
    <>
      <DemoBanner />
      {isLost && (
        <Banner tone="warning" title="Not connected to Pleat.">
          Trying again. If you restarted it, open the new address that it printed.
        </Banner>
      )}
      {!isLost && <LoadFailureBanner />}
      <OfflineBanner />
      {problem && (
        <Banner tone="warning">
          {problem.message}
          <code>{problem.detail}</code>
        </Banner>
      )}
      <KeychainBanner />
      {!isFirstRun && <AccountBanner />}
    </>
  );
}

function DemoBanner(): ReactNode {
  const [isDemo, setDemo] = useState(false);
  useEffect(() => {
    engine.about().then((about) => setDemo(about.isDemo), console.warn);
  }, []);
  return (
    isDemo && (
      <Banner tone="info" title="Demo.">
        Replies come from a simulator on this computer, not from a model. Nothing here is kept.
      </Banner>
    )
  );
}

function LoadFailureBanner(): ReactNode {
  return (
    useLoadFailures() > 0 && (
      <Banner
        tone="warning"
        title="Part of Pleat did not load."
        action={<Button onClick={() => location.reload()}>Reload</Button>}
      >
        Reloading keeps your draft.
      </Banner>
    )
  );
}

function onNetworkChange(listener: () => void): () => void {
  const listening = new AbortController();
  for (const type of ['online', 'offline']) addEventListener(type, listener, { signal: listening.signal });
  return () => listening.abort();
}

/** It only informs. Sending stays possible, as the model may be on this computer. */
function OfflineBanner(): ReactNode {
  const isOnline = useSyncExternalStore(onNetworkChange, () => navigator.onLine);
  const [isDismissed, setDismissed] = useState(false);
  if (isOnline && isDismissed) setDismissed(false);
  if (isOnline || isDismissed) return null;
  return (
    <Banner
      tone="quiet"
      title="Offline."
      action={<IconButton icon={X} label="Hide the offline notice" onClick={() => setDismissed(true)} />}
    >
      Reading, search and models on this computer still work.
    </Banner>
  );
}

function KeychainBanner(): ReactNode {
  const [isDismissed, setDismissed] = useState(false);
  // The environment's key is never stored, so someone who uses only that needs no keychain.
  const isMissed = useAccounts(
    (list) =>
      list?.hasKeychain === false && !(list.accounts.length === 1 && list.accounts[0]?.id === ENVIRONMENT_ACCOUNT),
  );
  if (!isMissed || isDismissed) return null;
  return (
    <Banner
      tone="warning"
      title="No keychain found."
      action={<IconButton icon={X} label="Dismiss" onClick={() => setDismissed(true)} />}
    >
      Keys and sign-ins stay in memory, so you will need to enter them again after you quit.
    </Banner>
  );
}

function AccountBanner(): ReactNode {
  const list = useAccounts();
  const chosen = useCurrent((current) => optionsOf(current).account);
  if (!list) return null;
  const account = list.accounts.find(({ id }) => id === (chosen ?? list.defaultAccount));
  if (account?.isSignedIn) return null;
  if (!account && list.accounts.length > 0) {
    return (
      <Banner tone="info" title="This conversation’s account is gone.">
        To go on, choose another in the model picker, below your message.
      </Banner>
    );
  }
  const action = (
    <Button onClick={() => openDialog({ name: 'settings', section: 'accounts' })}>
      {account ? 'Open accounts' : 'Add an account'}
    </Button>
  );
  return (
    <Banner tone="info" title={account ? `Signed out of ${account.label}.` : 'No account.'} action={action}>
      You can read everything, but not send.
    </Banner>
  );
}

interface Props {
  tone: 'quiet' | 'info' | 'warning';
  title?: string;
  action?: ReactNode;
  children: ReactNode;
}

function Banner({ tone, title, action, children }: Props): ReactNode {
  return (
    <div className={`banner banner-${tone}`} role="note">
      <p aria-live="polite">
        {title && <strong>{title}</strong>} {children}
      </p>
      {action}
    </div>
  );
}
