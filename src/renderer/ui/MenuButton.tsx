import { Ellipsis } from 'lucide-react';
import type { ReactNode } from 'react';
import { deferred } from './deferred.tsx';
import { IconButton } from './IconButton.tsx';
import type { MenuItem } from './Menu.tsx';
import { usePopup } from './popup.ts';

const Menu = deferred(async () => (await import('./Menu.tsx')).Menu);

export function MenuButton({ label, items }: { label: string; items: () => MenuItem[] }): ReactNode {
  const [trigger, popup] = usePopup('menu');
  return (
    <>
      <IconButton icon={Ellipsis} label={label} {...trigger} />
      {popup && <Menu label={label} items={items()} {...popup} />}
    </>
  );
}
