import { Import } from 'lucide-react';
import type { ReactNode } from 'react';
import { runCommand } from '../commands.ts';
import { Button } from '../ui/Button.tsx';
import './transfer.css';

export function ImportButton(): ReactNode {
  return (
    <Button variant="ghost" className="import-button" onClick={() => runCommand('import')}>
      <Import size={15} />
      Import your conversations
    </Button>
  );
}
