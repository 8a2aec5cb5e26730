import { Image } from 'lucide-react';
import { type MouseEvent, type ReactNode, useState } from 'react';
import { engine, problemOf } from '../engine.ts';

const KEPT_IMAGES = 20;

/** The blob addresses of the images last loaded, whose rows leave the document when scrolled far away. */
const kept = new Map<string, string>();

function keep(url: string, image: Blob): string {
  const address = URL.createObjectURL(image);
  kept.set(url, address);
  for (const [oldUrl, oldAddress] of [...kept].slice(0, -KEPT_IMAGES)) {
    URL.revokeObjectURL(oldAddress);
    kept.delete(oldUrl);
  }
  return address;
}

/** It waits for a click: loading tells the host that this was read, and the address could carry the conversation out. */
export function RemoteImage({ url, host, alt }: { url: string; host: string; alt: string }): ReactNode {
  const [address, setAddress] = useState(kept.get(url));
  const [isLoading, setIsLoading] = useState(false);
  const [failure, setFailure] = useState('');
  const shared = { className: 'remote-image', title: url, 'data-markdown': `![${alt}](${url})` };

  function fail(message: string): void {
    kept.delete(url);
    setAddress(undefined);
    setFailure(message);
  }

  function load(event: MouseEvent<HTMLElement>): void {
    // It may be inside a link.
    event.preventDefault();
    if (isLoading) return;
    setIsLoading(true);
    setFailure('');
    const button = event.currentTarget;
    const show = (image: Blob): void => {
      if (document.activeElement === button)
        button.closest<HTMLElement>('[role="log"]')?.focus({ preventScroll: true });
      setAddress(keep(url, image));
    };
    void engine.reading
      .image({ url })
      .then(show, (error: unknown) => fail(problemOf(error).message))
      .finally(() => setIsLoading(false));
  }

  if (address) return <img {...shared} src={address} alt={alt} onError={() => fail('This image is damaged.')} />;
  return (
    <button {...shared} type="button" aria-busy={isLoading} aria-expanded={false} onClick={load}>
      <Image size={18} />
      <span>
        {alt || 'Image'} <small>{`${isLoading ? 'Loading' : 'Load'} from ${host}`}</small>
        {failure && <small role="alert">{failure}</small>}
      </span>
    </button>
  );
}
