import type { ReactNode } from 'react';
import type { EntryRow } from '../../shared/transcript.ts';
import { CodeBlock } from '../markdown/CodeBlock.tsx';
import { Markdown } from '../markdown/Markdown.tsx';
import { PlainText } from '../markdown/PlainText.tsx';
import { Attachments } from './Attachments.tsx';
import { useIsOpen } from './reveal.ts';
import { RowToggle } from './RowToggle.tsx';
import './foreign.css';

const GLIMPSE_LENGTH = 160;

/** What another app did besides talk, folded to one line. Its images show all the same. The children end that line. */
export function Foreign({ row, children }: { row: EntryRow; children: ReactNode }): ReactNode {
  const [isOpen, setIsOpen] = useIsOpen(row.id);
  const { label = '', text, language, attachments } = row;
  return (
    <>
      <div className="entry-foot">
        <RowToggle isOpen={isOpen} canOpen={!!text} onToggle={() => setIsOpen(!isOpen)}>
          <span>{label}</span>
        </RowToggle>
        {/* A picture, or a label with a name in it, says enough. */}
        {!isOpen && !attachments && !label.includes(': ') && (
          <span className="foreign-glimpse" aria-hidden="true">
            {glimpse(text, language)}
          </span>
        )}
        {children}
      </div>
      {isOpen && <Body text={text} language={language} />}
      {attachments && <Attachments attachments={attachments} />}
    </>
  );
}

/** Enough to tell one step from the next. Of JSON, that is its first string value. */
function glimpse(text: string, language: string | undefined): string {
  const start = text.slice(0, GLIMPSE_LENGTH);
  return language === 'json' ? (/":\s*"((?:[^"\\]|\\.)*)/.exec(start)?.[1] ?? '') : start;
}

function Body({ text, language }: { text: string; language: string | undefined }): ReactNode {
  if (language === 'markdown') return <Markdown text={text} isStreaming={false} />;
  if (language) return <CodeBlock code={text} language={language} isStreaming={false} />;
  return <OutputText text={text} />;
}

export function OutputText({ text }: { text: string }): ReactNode {
  return (
    // It scrolls, so the keyboard must be able to reach it.
    <div className="foreign-text" dir="auto" tabIndex={0}>
      <PlainText text={text} />
    </div>
  );
}
