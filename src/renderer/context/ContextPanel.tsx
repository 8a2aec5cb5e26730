import { Tabs } from '@base-ui/react/tabs';
import { X } from 'lucide-react';
import type { ComponentType, ReactNode } from 'react';
import { useCurrent } from '../conversations/current.ts';
import { Outline } from '../outline/Outline.tsx';
import { IconButton } from '../ui/IconButton.tsx';
import { History } from './history/History.tsx';
import { Inspector } from './inspector/Inspector.tsx';
import { type PanelTab, showTab, togglePanel, usePanel } from './panel.ts';
import { Pins } from './Pins.tsx';
import './panel.css';

const TABS: Record<PanelTab, ComponentType<{ conversation: string }>> = { Inspector, Pins, History, Outline };

export function ContextPanel(): ReactNode {
  const id = useCurrent(({ conversation }) => conversation?.id);
  const shown = usePanel(({ tab }) => tab);
  const tabs = Object.entries(TABS);
  if (!id) return null;
  return (
    <Tabs.Root
      className="panel"
      render={<aside aria-label="Context panel" />}
      value={shown}
      onValueChange={showTab}
      onKeyDown={({ key }) => key === 'Escape' && togglePanel()}
    >
      <header>
        <Tabs.List>
          {tabs.map(([label]) => (
            <Tabs.Tab key={label} value={label}>
              {label}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        <IconButton icon={X} label="Close the panel" onClick={togglePanel} />
      </header>
      {tabs.map(([label, Content]) => (
        <Tabs.Panel key={label} value={label}>
          <Content key={id} conversation={id} />
        </Tabs.Panel>
      ))}
    </Tabs.Root>
  );
}
