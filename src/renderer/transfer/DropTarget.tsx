import { Import, Paperclip } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { attachTransferred } from '../composer/files.ts';
import { composerInput } from '../composer/focus.ts';
import { importDropped } from './imports.ts';
import './transfer.css';

const TARGETS = {
  attach: { Icon: Paperclip, hint: 'Images, PDFs, Word documents, text and code', take: attachTransferred },
  import: {
    Icon: Import,
    hint: 'Exports from ChatGPT, Claude, Codex or Pleat, as files, folders or zips',
    take: importDropped,
  },
};
type Target = keyof typeof TARGETS;

/** Until the drop, a page is told only the types. A folder has none, but neither have many source files. */
function targetsFor({ items }: DataTransfer): Target[] {
  const types = [...items].filter(({ kind }) => kind === 'file').map(({ type }) => type);
  if (!composerInput.current || types.some((type) => /\/(x-)?zip/.test(type))) return ['import'];
  return types.some((type) => /^$|json|zstd/.test(type)) ? ['attach', 'import'] : ['attach'];
}

/** Every file dropped on the window comes through here. Where it could be meant either way, each gets half. */
export function DropTarget(): ReactNode {
  const [drag, setDrag] = useState<{ targets: Target[]; aimed: Target } | null>(null);

  useEffect(() => {
    const listening = new AbortController();
    // Each element entered is left again, the last when the drag leaves the window.
    let depth = 0;
    const on = (
      type: 'dragenter' | 'dragover' | 'dragleave' | 'drop',
      handle: (data: DataTransfer, aimed: Target) => unknown,
    ): void => {
      const listener = (event: DragEvent): void => {
        if (!event.dataTransfer?.types.includes('Files')) return;
        event.preventDefault();
        const targets = targetsFor(event.dataTransfer);
        const aimed = targets.at(event.clientX < innerWidth / 2 ? 0 : -1)!;
        handle(event.dataTransfer, aimed);
        setDrag(depth > 0 ? { targets, aimed } : null);
      };
      addEventListener(type, listener, { signal: listening.signal });
    };
    on('dragenter', () => depth++);
    on('dragover', (data) => (data.dropEffect = 'copy'));
    on('dragleave', () => (depth = Math.max(0, depth - 1)));
    on('drop', (data, aimed) => {
      depth = 0;
      TARGETS[aimed].take(data);
    });
    return () => listening.abort();
  }, []);

  return (
    drag && (
      <div className="drop-target" role="region" aria-label="Drop files">
        {drag.targets.map((target) => {
          const { Icon, hint } = TARGETS[target];
          return (
            <div key={target} data-is-aimed={target === drag.aimed || undefined}>
              <span>
                <Icon size={28} />
              </span>
              <h2>Drop to {target}</h2>
              <p>{hint}</p>
            </div>
          );
        })}
      </div>
    )
  );
}
