import { ChevronDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { optionsOf, useCurrent } from '../conversations/current.ts';
import { Button } from '../ui/Button.tsx';
import { deferred } from '../ui/deferred.tsx';
import { usePopup } from '../ui/popup.ts';
import { EFFORT_LABELS, useCatalogue } from './catalogue.ts';

const ModelPicker = deferred(async () => (await import('./ModelPicker.tsx')).ModelPicker);

export function ModelButton({ model }: { model: string }): ReactNode {
  const models = useCatalogue(useCurrent((current) => optionsOf(current).account));
  const effort = useCurrent((current) => optionsOf(current).effort);
  const [trigger, popup] = usePopup('dialog');
  const name = models.find(({ id }) => id === model)?.name ?? model;
  const label = effort ? `${name} · ${EFFORT_LABELS[effort]}` : name;
  return (
    <>
      <Button variant="ghost" className="composer-model" aria-label={`Model: ${label}`} {...trigger}>
        <span>{label}</span>
        <ChevronDown size={14} />
      </Button>
      {popup && <ModelPicker model={model} models={models} {...popup} />}
    </>
  );
}
