import { Globe } from 'lucide-react';
import type { ReactNode } from 'react';
import { changeCurrent, optionsOf, useCurrent } from '../conversations/current.ts';
import { Button } from '../ui/Button.tsx';
import { keepFocus } from '../ui/keys.ts';
import { report } from '../ui/notices.ts';
import './tools.css';

export function WebSearchSwitch(): ReactNode {
  const isOn = useCurrent((current) => optionsOf(current).searchesWeb);
  return (
    <Button
      variant="ghost"
      className="web-search"
      role="switch"
      aria-checked={isOn}
      title="Let the model search the web in this conversation"
      onMouseDown={keepFocus}
      onClick={() => void changeCurrent({ searchesWeb: !isOn }).catch(report)}
    >
      <Globe size={14} />
      Web search
    </Button>
  );
}
