import { Popover } from '@base-ui/react/popover';
import { Check } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import type { ConversationOptions } from '../../shared/conversations.ts';
import { EFFORTS, type Model } from '../../shared/models.ts';
import { KIND_LABELS, useAccounts } from '../accounts/accounts.ts';
import { composerInput } from '../composer/focus.ts';
import { changeCurrent, optionsOf, useCurrent } from '../conversations/current.ts';
import { formatTokens } from '../../shared/format.ts';
import { isKey } from '../ui/keys.ts';
import { report } from '../ui/notices.ts';
import type { PopupProps } from '../ui/popup.ts';
import { EFFORT_LABELS } from './catalogue.ts';
import '../ui/form.css';
import '../ui/popup.css';
import './models.css';

interface Props extends PopupProps {
  /** The id of the model that the next turn will use. */
  model: string;
  models: Model[];
}

export function ModelPicker({ model, models, anchor, onClose }: Props): ReactNode {
  const { effort, account } = useCurrent(optionsOf);
  const [query, setQuery] = useState('');
  const typed = query.trim();
  const matches = models.filter(({ id, name }) => `${id} ${name}`.toLowerCase().includes(typed.toLowerCase()));
  const effortsOf = (id: string): Model['efforts'] => models.find((known) => known.id === id)?.efforts ?? EFFORTS;

  function choose(id: string): void {
    change({ model: id, effort: effort && effortsOf(id).includes(effort) ? effort : null });
    onClose();
  }

  return (
    <Popover.Root open modal onOpenChange={onClose}>
      <Popover.Portal>
        <Popover.Positioner anchor={anchor} side="top" align="start" sideOffset={6}>
          <Popover.Popup className="popup models" aria-label="Model" finalFocus={composerInput} onKeyDown={moveFocus}>
            <input
              aria-label="Model name or id"
              placeholder="Search, or type any model id"
              spellCheck={false}
              value={query}
              onChange={(event) => setQuery(event.target.value)}
              onKeyDown={(event) => {
                if (!typed || !isKey(event, 'Enter')) return;
                event.preventDefault();
                choose((matches.find(({ id }) => id === typed) ?? matches[0])?.id ?? typed);
              }}
            />
            <div className="models-list">
              {matches.length > 0 && (
                <div className="models-row models-heading" aria-hidden>
                  <span />
                  <span>Model</span>
                  <span>Window</span>
                  <span>In / out per 1M</span>
                </div>
              )}
              {matches.map(({ id, name, window, price }) => (
                <button
                  key={id}
                  type="button"
                  className="models-row"
                  aria-pressed={id === model}
                  onClick={() => choose(id)}
                >
                  <span>{id === model && <Check size={14} />}</span>
                  <span>{name}</span>
                  <span>{formatTokens(window)}</span>
                  <span>{price ? `${dollars(price.input)} / ${dollars(price.output)}` : '–'}</span>
                </button>
              ))}
              {typed && !models.some(({ id }) => id === typed) && (
                <button type="button" className="models-row" onClick={() => choose(typed)}>
                  <span />
                  <span>Use “{typed}”</span>
                </button>
              )}
            </div>
            {effortsOf(model).length > 0 && (
              <div className="models-option" role="group" aria-label="Effort">
                Effort
                <div className="models-efforts">
                  {[null, ...effortsOf(model)].map((option) => (
                    <button
                      key={option ?? ''}
                      type="button"
                      aria-pressed={option === effort}
                      onClick={() => change({ effort: option })}
                    >
                      {option ? EFFORT_LABELS[option] : 'Default'}
                    </button>
                  ))}
                </div>
              </div>
            )}
            <AccountChoice account={account} />
          </Popover.Popup>
        </Popover.Positioner>
      </Popover.Portal>
    </Popover.Root>
  );
}

function AccountChoice({ account }: { account: string | null }): ReactNode {
  const list = useAccounts();
  if (!list) return null;
  const chosen = account ?? list.defaultAccount ?? '';
  const isGone = !list.accounts.some(({ id }) => id === chosen);
  if (!list.accounts.some(({ id }) => id !== chosen)) return null;
  return (
    <label className="models-option">
      Account
      <select className="input" value={chosen} onChange={(event) => change({ account: event.target.value })}>
        {isGone && (
          <option value={chosen} disabled>
            Choose an account
          </option>
        )}
        {list.accounts.map(({ id, label, kind }) => (
          <option key={id} value={id}>
            {label} · {KIND_LABELS[kind]}
          </option>
        ))}
      </select>
    </label>
  );
}

/** The arrow keys lead from the search field through the models. */
function moveFocus(event: KeyboardEvent): void {
  const step = Number(isKey(event, 'ArrowDown')) - Number(isKey(event, 'ArrowUp'));
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>('input, button.models-row')];
  const index = stops.findIndex((stop) => stop === event.target);
  if (step === 0 || index === -1) return;
  event.preventDefault();
  stops[index + step]?.focus();
}

function change(options: Partial<ConversationOptions>): void {
  changeCurrent(options).catch(report);
}

function dollars(amount: number): string {
  return `$${Number.isInteger(amount) ? amount : amount.toFixed(2)}`;
}
