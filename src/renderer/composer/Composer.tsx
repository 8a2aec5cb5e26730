import { ArrowUp, CornerDownRight, Paperclip, Square } from 'lucide-react';
import type { ReactNode } from 'react';
import { runCommand } from '../commands.ts';
import { ContextBar } from '../context/ContextBar.tsx';
import { useMeter } from '../context/meter.ts';
import { useCurrent } from '../conversations/current.ts';
import { ModelButton } from '../models/ModelButton.tsx';
import { WebSearchSwitch } from '../tools/WebSearchSwitch.tsx';
import { Queue } from '../turns/Queue.tsx';
import { Button } from '../ui/Button.tsx';
import { IconButton } from '../ui/IconButton.tsx';
import { keepFocus } from '../ui/keys.ts';
import { useDraft } from './drafts.ts';
import { FileChips } from './FileChips.tsx';
import { useDraftFiles } from './files.ts';
import { MessageInput } from './MessageInput.tsx';
import { submit } from './submit.ts';
import './composer.css';

export function Composer(): ReactNode {
  const meter = useMeter();
  return (
    <div className="composer">
      <ContextBar meter={meter} />
      <div className="composer-box">
        <Queue />
        <FileChips />
        <MessageInput />
        <div className="composer-tools">
          <IconButton
            icon={Paperclip}
            label="Attach files"
            onMouseDown={keepFocus}
            onClick={() => runCommand('attach')}
          />
          {meter && <ModelButton model={meter.model} />}
          {meter?.canSearchWeb && <WebSearchSwitch />}
          <SendOrStop />
        </div>
      </div>
    </div>
  );
}

function SendOrStop(): ReactNode {
  const isReplying = useCurrent(({ conversation }) => conversation?.isReplying);
  const hasText = useDraft((draft) => /\S/.test(draft));
  const hasFiles = useDraftFiles(({ files }) => files.length > 0);
  const isReading = useDraftFiles(({ reading }) => reading.length > 0);
  const hasMessage = hasText || hasFiles;
  const sending = {
    disabled: !hasMessage || isReading,
    onMouseDown: keepFocus,
    onClick: () => void submit(useDraft.getState()),
  };
  return (
    <div className="composer-actions">
      {isReplying && hasMessage && (
        <Button className="composer-queue" title="Send when this reply ends" {...sending}>
          <CornerDownRight size={14} />
          Queue
        </Button>
      )}
      {isReplying ? (
        <IconButton
          className="composer-action composer-stop"
          icon={Square}
          label="Stop"
          onMouseDown={keepFocus}
          onClick={() => runCommand('stop')}
        />
      ) : (
        <IconButton className="composer-action" variant="primary" icon={ArrowUp} label="Send" {...sending} />
      )}
    </div>
  );
}
