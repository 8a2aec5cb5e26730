import type { ReactNode } from 'react';
import { useAccounts } from '../accounts/accounts.ts';
import { Composer } from '../composer/Composer.tsx';
import { togglePanel, usePanel } from '../context/panel.ts';
import { useCurrent } from '../conversations/current.ts';
import { closeDialog, useDialog } from '../dialogs.ts';
import { closePalette, usePalette } from '../palette/palette.ts';
import { useList } from '../sidebar/list.ts';
import { Sidebar } from '../sidebar/Sidebar.tsx';
import { Transcript } from '../transcript/Transcript.tsx';
import { DropTarget } from '../transfer/DropTarget.tsx';
import { ImportButton } from '../transfer/ImportButton.tsx';
import { deferred } from '../ui/deferred.tsx';
import { Logo } from '../ui/Logo.tsx';
import { Banners } from './Banners.tsx';
import { Boundary } from './Boundary.tsx';
import { Header } from './Header.tsx';
import { shortcutLabel } from './shortcuts.ts';
import { Skeleton } from './Skeleton.tsx';
import { Toasts } from './Toasts.tsx';
import './shell.css';

const FirstRun = deferred(async () => (await import('../accounts/FirstRun.tsx')).FirstRun);
const ContextPanel = deferred(async () => (await import('../context/ContextPanel.tsx')).ContextPanel);
const SearchDialog = deferred(async () => (await import('../search/SearchDialog.tsx')).SearchDialog);
const PaletteDialog = deferred(async () => (await import('../palette/PaletteDialog.tsx')).PaletteDialog);
const Dialogs = deferred(async () => (await import('./Dialogs.tsx')).Dialogs);

export function App(): ReactNode {
  const screen = useScreen();
  const id = useCurrent((current) => current.id);
  const hasDialog = useDialog((dialog) => dialog !== null);
  const isPaletteOpen = usePalette();
  const isPanelOpen = usePanel(({ isOpen }) => isOpen);
  return (
    <div className="app">
      {screen === 'chat' && <Sidebar />}
      <main>
        <Banners isFirstRun={screen === 'first-run'} />
        {screen === 'chat' && <Header />}
        <div className="stage">
          {screen === null && <Skeleton />}
          {screen === 'chat' && (
            <Boundary key={id} subject="This conversation">
              <Reading />
            </Boundary>
          )}
          {screen === 'first-run' && <FirstRun />}
          <Toasts />
        </div>
        {screen === 'chat' && <Composer />}
      </main>
      {isPanelOpen && (
        <Boundary subject="The context panel" onClose={togglePanel}>
          <ContextPanel />
        </Boundary>
      )}
      {hasDialog && (
        <Boundary subject="The dialog" onClose={closeDialog}>
          <OpenDialog />
        </Boundary>
      )}
      {isPaletteOpen && (
        <Boundary subject="The palette" onClose={closePalette}>
          <PaletteDialog />
        </Boundary>
      )}
      <DropTarget />
    </div>
  );
}

/** Null until it is known which, so that neither flashes by on the way to the other. */
function useScreen(): 'chat' | 'first-run' | null {
  const isStarted = useCurrent(({ id }) => id !== null);
  const hasAccount = useAccounts((list) => list && list.accounts.length > 0);
  const hasConversation = useList((page) => page && page.hasConversations);
  if (isStarted || hasAccount || hasConversation) return 'chat';
  return hasAccount === null || hasConversation === null ? null : 'first-run';
}

function Reading(): ReactNode {
  const { id, conversation } = useCurrent();
  if (id !== null) return conversation ? <Transcript conversation={conversation} /> : <Skeleton />;
  return (
    <div className="empty">
      <Logo size={40} />
      <h1>Start anywhere. Keep going.</h1>
      <p>When a conversation outgrows the model, fold its past into a checkpoint. Every word stays here to read.</p>
      <ImportButton />
      <p className="empty-keys">
        {shortcutLabel('palette')} for commands · {shortcutLabel('shortcuts')} for shortcuts
      </p>
    </div>
  );
}

function OpenDialog(): ReactNode {
  const dialog = useDialog();
  if (dialog?.name === 'search') return <SearchDialog scope={dialog.scope} query={dialog.query} />;
  return dialog && <Dialogs dialog={dialog} />;
}
