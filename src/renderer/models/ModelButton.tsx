import { ChevronDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { optionsOf, useCurrent } from '../conversations/current.ts';
import { useSettings } from '../settings/settings.ts';
import { Button } from '../ui/Button.tsx';
import { deferred } from '../ui/deferred.tsx';
import { usePopup } from '../ui/popup.ts';
import { useCatalogue } from './catalogue.ts';
import { MODEL_OPTIONS } from './options.ts';

const ModelPicker = deferred(async () => (await import('./ModelPicker.tsx')).ModelPicker);

export function ModelButton({ model }: { model: string }): ReactNode {
  const chosen = useCurrent(optionsOf);
  const settings = useSettings((state) => state?.settings);
  const models = useCatalogue(chosen.account, [model]);
  const [trigger, popup] = usePopup('dialog');
  const current = models.find(({ id }) => id === model);
  // What changes the bill stays in sight.
  const marks = MODEL_OPTIONS.filter(({ key }) => key !== 'verbosity').map(({ key, labels, acceptedBy }) => {
    const value = chosen[key] ?? settings?.[key];
    return value && value !== 'default' && current && acceptedBy(current).includes(value) && labels[value];
  });
  const label = [current?.name ?? model, ...marks].filter(Boolean).join(' · ');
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
