import { FileText, LoaderCircle, TextCursorInput, X } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { type DraftFile, isImage } from '../../shared/attachments.ts';
import { formatBytes, formatTokens } from '../../shared/format.ts';
import { engine } from '../engine.ts';
import { IconButton } from '../ui/IconButton.tsx';
import { keepFocus } from '../ui/keys.ts';
import { report } from '../ui/notices.ts';
import { detach, endReading, useDraftFiles } from './files.ts';
import { focusComposer } from './focus.ts';
import { PASTED_NAME, pasteAsText } from './paste.ts';
import './chips.css';

/** In pixels: twice what is shown, for dense screens. */
const THUMBNAIL_WIDTH = 144;

export function FileChips(): ReactNode {
  const { files, reading } = useDraftFiles();
  const list = useRef<HTMLUListElement>(null);
  useEffect(() => {
    if (reading.length > 0) list.current?.scrollTo({ top: list.current.scrollHeight });
  }, [reading]);
  return (
    <ul
      ref={list}
      className="chips"
      aria-label="Files to send"
      aria-live="polite"
      hidden={files.length + reading.length === 0}
    >
      {files.map((file) => (
        <Chip
          key={file.key}
          name={file.name}
          icon={isImage(file) ? <Thumbnail id={file.scaled ?? file.id} /> : <FileText size={18} />}
          detail={`${formatBytes(file.size)} · ${formatTokens(file.tokens)} tokens`}
          warning={file.warning}
          onRemove={() => detach(file.key)}
        >
          {file.name === PASTED_NAME && <AsText file={file} />}
        </Chip>
      ))}
      {reading.map((file) => (
        <Chip
          key={file.key}
          name={file.name}
          icon={<LoaderCircle className="chip-spinner" size={18} />}
          detail="Reading…"
          onRemove={() => endReading(file)}
        />
      ))}
    </ul>
  );
}

interface ChipProps {
  name: string;
  icon: ReactNode;
  detail: string;
  warning?: string | null;
  onRemove: () => void;
  children?: ReactNode;
}

function Chip({ name, icon, detail, warning, onRemove, children }: ChipProps): ReactNode {
  function remove(): void {
    focusComposer();
    onRemove();
  }
  return (
    <li className="chip">
      <span className="chip-icon">{icon}</span>
      <span className="chip-words">
        <span title={name}>{name}</span> <small>{detail}</small> {warning && <small data-warning>{warning}</small>}
      </span>
      {children}
      <IconButton icon={X} label={`Remove ${name}`} onMouseDown={keepFocus} onClick={remove} />
    </li>
  );
}

function AsText({ file }: { file: DraftFile }): ReactNode {
  return (
    <IconButton
      icon={TextCursorInput}
      label="Paste as text instead"
      onMouseDown={keepFocus}
      onClick={() => void pasteAsText(file).catch(report)}
    />
  );
}

/** A canvas holds only the few pixels that show. */
function Thumbnail({ id }: { id: string }): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const draw = async (): Promise<void> => {
      const options = { resizeWidth: THUMBNAIL_WIDTH, resizeQuality: 'medium' } as const;
      const bitmap = await createImageBitmap(await engine.attachments.read({ id }), options);
      if (!canvas.current) return;
      Object.assign(canvas.current, { width: bitmap.width, height: bitmap.height });
      canvas.current.getContext('2d')?.drawImage(bitmap, 0, 0);
    };
    // The file may have been removed meanwhile.
    draw().catch(console.warn);
  }, [id]);
  return <canvas ref={canvas} />;
}
