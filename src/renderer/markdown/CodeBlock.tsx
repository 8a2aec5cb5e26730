import { type ReactNode, memo } from 'react';
import { CopyButton } from './CopyButton.tsx';
import { type Run, type Stretch, useHighlight } from './highlight.ts';
import { PlainText, TextPiece } from './PlainText.tsx';

interface Props {
  code: string;
  language: string;
  isStreaming: boolean;
}

export function CodeBlock({ code, language, isStreaming }: Props): ReactNode {
  const stretches = useHighlight(code, language.toLowerCase(), isStreaming);
  return (
    <div className="code-block">
      <div className="code-block-head">
        <span>{language || 'text'}</span>
        <CopyButton text={code} label="Copy code" />
      </div>
      <pre tabIndex={0}>
        <code>
          {stretches.map((stretch, index) => (
            <Coloured key={index} stretch={stretch} />
          ))}
          <PlainText text={code.slice(stretches.at(-1)?.source.length)} />
        </code>
      </pre>
    </div>
  );
}

/** Thousands of spans take long to style and lay out, so a long stretch pays only for the pieces on screen. */
const Coloured = memo(function Coloured({ stretch: { pieces } }: { stretch: Stretch }): ReactNode {
  if (pieces.length === 1) return renderRuns(pieces[0]!.runs);
  return pieces.map(({ lines, runs }, index) => (
    <TextPiece key={index} lines={lines}>
      {renderRuns(runs)}
    </TextPiece>
  ));
});

function renderRuns(runs: Run[]): ReactNode {
  return runs.map(([text, color], index) =>
    color ? (
      <span key={index} style={{ color }}>
        {text}
      </span>
    ) : (
      text
    ),
  );
}
