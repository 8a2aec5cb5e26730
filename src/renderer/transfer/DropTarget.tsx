import { Import } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { importDropped } from './imports.ts';
import './transfer.css';

/** Every file dropped on the window comes through here, and goes on to the import. */
export function DropTarget(): ReactNode {
  const [isOver, setOver] = useState(false);

  useEffect(() => {
    const listening = new AbortController();
    // Each element entered is left again, the last when the drag leaves the window.
    let depth = 0;
    const on = (
      type: 'dragenter' | 'dragover' | 'dragleave' | 'drop',
      handle: (data: DataTransfer) => unknown,
    ): void => {
      const listener = (event: DragEvent): void => {
        if (!event.dataTransfer?.types.includes('Files')) return;
        event.preventDefault();
        handle(event.dataTransfer);
        setOver(depth > 0);
      };
      addEventListener(type, listener, { signal: listening.signal });
    };
    on('dragenter', () => depth++);
    on('dragover', (data) => (data.dropEffect = 'copy'));
    on('dragleave', () => (depth = Math.max(0, depth - 1)));
    on('drop', (data) => {
      depth = 0;
      importDropped(data);
    });
    return () => listening.abort();
  }, []);

  return (
    isOver && (
      <div className="drop-target">
        <div>
          <span>
            <Import size={28} />
          </span>
          <h2>Drop to import</h2>
          <p>Exports from ChatGPT, Claude, Codex or Pleat, as files, folders or zips</p>
        </div>
      </div>
    )
  );
}
