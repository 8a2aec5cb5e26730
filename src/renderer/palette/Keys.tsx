import type { ReactNode } from 'react';
import { keysOf } from '../shell/shortcuts.ts';
import './palette.css';

export function Keys({ shortcut }: { shortcut: string }): ReactNode {
  return (
    <span className="keys">
      {keysOf(shortcut).map((key) => (
        <kbd key={key}>{key}</kbd>
      ))}
    </span>
  );
}
