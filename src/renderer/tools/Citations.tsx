import type { ReactNode } from 'react';
import type { Citation } from '../../shared/citations.ts';
import './tools.css';

export function Citations({ citations }: { citations: Citation[] }): ReactNode {
  return (
    <ol className="citations" aria-label="Sources">
      {citations.map(({ title, url }, index) => (
        <li key={url}>
          <a href={url} title={url} target="_blank" rel="noreferrer">
            <span className="citation">{index + 1}</span>
            <span className="citations-title" dir="auto">
              {title}
            </span>
            <span className="citations-host">{new URL(url).hostname.replace(/^www\./, '')}</span>
          </a>
        </li>
      ))}
    </ol>
  );
}
