import { Download, FileText, FileX, ImageOff } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { type Attachment, isImage } from '../../shared/attachments.ts';
import { formatBytes } from '../../shared/format.ts';
import { engine } from '../engine.ts';
import { saveFile } from '../ui/browser-files.ts';
import { Button } from '../ui/Button.tsx';
import { deferred } from '../ui/deferred.tsx';
import { report } from '../ui/notices.ts';
import './attachments.css';

const Dialog = deferred(async () => (await import('../ui/Dialog.tsx')).Dialog);

interface Stored {
  id: string;
  attachment: Attachment;
}

export function Attachments({ attachments }: { attachments: Attachment[] }): ReactNode {
  return (
    <ul className="attachments" aria-label="Attachments">
      {attachments.map((attachment, index) => {
        const { id } = attachment;
        const View = isImage(attachment) ? Thumbnail : Chip;
        return (
          <li key={index}>{id === null ? <Missing {...attachment} /> : <View id={id} attachment={attachment} />}</li>
        );
      })}
    </ul>
  );
}

async function save({ id, attachment }: Stored): Promise<void> {
  const bytes = await engine.attachments.read({ id });
  saveFile(new Blob([bytes], { type: 'application/octet-stream' }), attachment.name);
}

function Words({ name, detail }: { name: string; detail: string }): ReactNode {
  return (
    <span className="attachment-words">
      <span title={name}>{name}</span> <small>{detail}</small>
    </span>
  );
}

function Missing({ name, mime }: Attachment): ReactNode {
  const Icon = mime.startsWith('image/') ? ImageOff : FileX;
  return (
    <div className="attachment-chip attachment-missing">
      <Icon size={18} />
      <Words name={name} detail="Not in the export" />
    </div>
  );
}

function Chip(file: Stored): ReactNode {
  const { name, size } = file.attachment;
  return (
    <button
      type="button"
      className="attachment-chip"
      aria-label={`Save ${name}`}
      onClick={() => void save(file).catch(report)}
    >
      <FileText size={18} />
      <Words name={name} detail={formatBytes(size)} />
      <Download size={14} />
    </button>
  );
}

/** Its frame has a fixed height, so nothing moves when the picture arrives. */
function Thumbnail(file: Stored): ReactNode {
  const { id } = file;
  const { name, mime } = file.attachment;
  const frame = useRef<HTMLButtonElement>(null);
  const [url, setUrl] = useState<string>();
  const [isBroken, setIsBroken] = useState(false);
  const [isEnlarged, setIsEnlarged] = useState(false);

  useEffect(() => {
    const stop = new AbortController();
    const load = async (): Promise<void> => {
      const bytes = await engine.attachments.read({ id });
      if (stop.signal.aborted) return;
      const made = URL.createObjectURL(new Blob([bytes], { type: mime }));
      stop.signal.addEventListener('abort', () => URL.revokeObjectURL(made));
      setUrl(made);
    };
    const observer = new IntersectionObserver((sightings) => {
      if (!sightings.some((sighting) => sighting.isIntersecting)) return;
      observer.disconnect();
      load().catch(() => setIsBroken(true));
    });
    if (frame.current) observer.observe(frame.current);
    return () => {
      observer.disconnect();
      stop.abort();
    };
  }, [id, mime]);

  return (
    <>
      <button
        ref={frame}
        type="button"
        className="attachment-image"
        aria-label={`Enlarge ${name}`}
        onClick={() => setIsEnlarged(true)}
      >
        {isBroken ? (
          <ImageOff size={20} />
        ) : (
          url && <img src={url} alt="" decoding="async" onError={() => setIsBroken(true)} />
        )}
      </button>
      {isEnlarged && (
        <Dialog title={name} className="attachment-enlarged" onClose={() => setIsEnlarged(false)}>
          {isBroken ? <p>This image cannot be shown.</p> : <img src={url} alt={name} />}
          <Button onClick={() => void save(file).catch(report)}>Save image</Button>
        </Dialog>
      )}
    </>
  );
}
