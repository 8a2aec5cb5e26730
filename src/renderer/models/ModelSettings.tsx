import { RefreshCw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Model } from '../../shared/models.ts';
import type { Settings } from '../../shared/settings.ts';
import { useAccounts } from '../accounts/accounts.ts';
import { engine, problemOf } from '../engine.ts';
import { SelectSetting } from '../settings/SelectSetting.tsx';
import { changeSettings } from '../settings/settings.ts';
import { TextSetting } from '../settings/TextSetting.tsx';
import { Button } from '../ui/Button.tsx';
import { isKey } from '../ui/keys.ts';
import { report } from '../ui/notices.ts';
import { useCatalogue } from './catalogue.ts';
import { MODEL_OPTIONS, TIER_NOTES } from './options.ts';
import './model-settings.css';

type Override = NonNullable<Settings['models']>[string];

const PRICE = new Intl.NumberFormat('en-US', { style: 'currency', currency: 'USD', maximumFractionDigits: 3 });
const PRICES = { input: 'Input', cached: 'Cached', output: 'Output' } as const;
const PRICE_KEYS = Object.keys(PRICES) as (keyof typeof PRICES)[];

export function ModelSettings({ settings }: { settings: Settings }): ReactNode {
  const list = useAccounts();
  const [chosen, setChosen] = useState<string | null>(null);
  const [added, setAdded] = useState<string[]>([]);
  const [status, setStatus] = useState('');
  const account = list?.accounts.find(({ id }) => id === (chosen ?? list.defaultAccount));
  const hasPrices = (account?.kind ?? 'api-key') === 'api-key';
  const named = [settings.model ?? [], Object.keys(settings.models ?? {}), added].flat();
  const models = useCatalogue(chosen, named);

  function refresh(): void {
    setStatus('Asking…');
    engine.models.refresh({ account: chosen }).then(
      () => setStatus('The list is up to date.'),
      (error: unknown) => setStatus(problemOf(error).message),
    );
  }

  return (
    <>
      <Defaults settings={settings} />
      <section className="model-table">
        <header>
          <strong>{hasPrices ? 'Windows and prices' : 'Windows'}</strong>
          {list && list.accounts.length > 1 && (
            <select
              className="input"
              aria-label="Account"
              value={account?.id}
              onChange={(event) => setChosen(event.target.value)}
            >
              {list.accounts.map(({ id, label }) => (
                <option key={id} value={id}>
                  {label}
                </option>
              ))}
            </select>
          )}
          <Button variant="ghost" onClick={refresh}>
            <RefreshCw size={13} />
            Refresh
          </Button>
        </header>
        <p className="hint" role="status">
          {status || `${hasPrices ? 'Prices are per million tokens. ' : ''}Type over a value, or empty it to go back.`}
        </p>
        <div className="model-line hint" aria-hidden>
          <span>Model</span>
          <span>Window</span>
          {hasPrices && PRICE_KEYS.map((key) => <span key={key}>{PRICES[key]}</span>)}
        </div>
        {models.map((model) => (
          <ModelLine
            key={model.id}
            model={model}
            account={chosen}
            override={settings.models?.[model.id]}
            hasPrices={hasPrices}
          />
        ))}
        <input
          className="input"
          aria-label="Add a model by id"
          placeholder="Add a model: type its id and press Enter"
          spellCheck={false}
          onKeyDown={(event) => {
            const id = event.currentTarget.value.trim();
            if (!id || !isKey(event, 'Enter')) return;
            setAdded([...added, id]);
            event.currentTarget.value = '';
          }}
        />
      </section>
    </>
  );
}

function Defaults({ settings }: { settings: Settings }): ReactNode {
  return (
    <div className="model-defaults">
      {MODEL_OPTIONS.map(({ key, label, labels }) => (
        <SelectSetting<string>
          key={key}
          label={label}
          options={{ '': 'Automatic', ...labels }}
          value={settings[key] ?? ''}
          onSave={(value) => changeSettings(() => ({ [key]: value || undefined }))}
        />
      ))}
      <p className="hint">
        For conversations that have not chosen, where the model takes them. {TIER_NOTES[settings.serviceTier ?? '']}
      </p>
    </div>
  );
}

interface LineProps {
  model: Model;
  account: string | null;
  override: Override | undefined;
  hasPrices: boolean;
}

function ModelLine({ model, account, override, hasPrices }: LineProps): ReactNode {
  const { id, name, window, windowSource, price } = model;
  const toNumber = (typed: string | undefined): number | undefined => (typed ? Number(typed) : undefined);
  return (
    <div className="model-line">
      <span title={id}>{name}</span>
      <TextSetting
        label={`Window of ${name}`}
        type="number"
        min={1000}
        placeholder={window.toLocaleString('en-US')}
        value={override?.window?.toString()}
        onSave={(typed) => changeOverride(id, () => ({ window: toNumber(typed) }))}
      />
      {hasPrices &&
        PRICE_KEYS.map((key) => (
          <TextSetting
            key={key}
            label={`${PRICES[key]} price of ${name}`}
            type="number"
            min={0}
            step="any"
            placeholder={price ? PRICE.format(price[key]) : '–'}
            value={override?.price?.[key]?.toString()}
            onSave={(typed) =>
              changeOverride(id, (old) => ({ price: pruned({ ...old?.price, [key]: toNumber(typed) }) }))
            }
          />
        ))}
      {windowSource === 'guess' && <p className="hint">This window is a guess.</p>}
      {windowSource === 'overflow' && (
        <p className="hint">
          Learned when the server refused a request of this size.
          <Button
            variant="ghost"
            aria-label={`Forget the learned window of ${name}`}
            onClick={() => void engine.models.forgetOverflow({ account, model: id }).catch(report)}
          >
            Forget
          </Button>
        </p>
      )}
    </div>
  );
}

function changeOverride(id: string, change: (old: Override | undefined) => Override): void {
  changeSettings(({ models }) => ({
    models: pruned({ ...models, [id]: pruned({ ...models?.[id], ...change(models?.[id]) }) }) as Settings['models'],
  }));
}

/** Without its undefined values, and undefined if that leaves none, so that the file keeps no empty objects. */
function pruned<T extends object>(object: T): T | undefined {
  const entries = Object.entries(object).filter(([, value]) => value !== undefined);
  return entries.length > 0 ? (Object.fromEntries(entries) as T) : undefined;
}
