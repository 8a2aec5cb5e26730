import { Popover } from '@base-ui/react/popover';
import { type KeyboardEvent, type ReactNode, useEffect, useState } from 'react';
import type { ConversationOptions } from '../../shared/conversations.ts';
import type { Model, Quote } from '../../shared/models.ts';
import { KIND_LABELS, useAccounts } from '../accounts/accounts.ts';
import { composerInput } from '../composer/focus.ts';
import { changeCurrent, optionsOf, useCurrent } from '../conversations/current.ts';
import { engine } from '../engine.ts';
import { useSettings } from '../settings/settings.ts';
import { isKey } from '../ui/keys.ts';
import { report } from '../ui/notices.ts';
import type { PopupProps } from '../ui/popup.ts';
import { ModelList } from './ModelList.tsx';
import { MODEL_OPTIONS, TIER_NOTES } from './options.ts';
import { PlanLimits } from './PlanLimits.tsx';
import '../ui/form.css';
import '../ui/popup.css';
import './models.css';

interface Props extends PopupProps {
  /** The id of the model that the next turn will use. */
  model: string;
  models: Model[];
}

export function ModelPicker({ model, models, anchor, onClose }: Props): ReactNode {
  const { model: wanted, serviceTier, account } = useCurrent(optionsOf);
  const [query, setQuery] = useState('');
  const typed = query.trim();
  const matches = models.filter(({ id, name }) => `${id} ${name}`.toLowerCase().includes(typed.toLowerCase()));
  const current = models.find(({ id }) => id === model);
  const quotes = useQuotes();
  const defaultTier = useSettings((state) => state?.settings.serviceTier);
  const tier = current?.serviceTiers.find((accepted) => accepted === (serviceTier ?? defaultTier));
  const notes = [
    wanted &&
      wanted !== model &&
      current &&
      !models.some(({ id }) => id === wanted) &&
      `This account does not have ${wanted}, so ${current.name} answers.`,
    quotes.some(({ cost }) => cost !== null) &&
      'Next turn prices the conversation so far. It is cached for 30 minutes, on the model that last answered.',
    quotes.some((quote) => quote.isPastPriceJump && quote.cost && !quote.compactsFirst) &&
      'Above 272k tokens, input costs twice as much.',
    tier && current?.price && TIER_NOTES[tier],
  ]
    .filter(Boolean)
    .join(' ');

  function choose(id: string): void {
    change({ model: id });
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
            <ModelList models={matches} chosen={model} quotes={quotes} onChoose={choose}>
              {typed && !models.some(({ id }) => id === typed) && (
                <button type="button" className="models-row" onClick={() => choose(typed)}>
                  <span />
                  <span>Use “{typed}”</span>
                </button>
              )}
            </ModelList>
            {notes && <p className="models-notes">{notes}</p>}
            {current && <Options model={current} />}
            <PlanLimits account={account} />
            <AccountChoice account={account} />
          </Popover.Popup>
        </Popover.Positioner>
      </Popover.Portal>
    </Popover.Root>
  );
}

function useQuotes(): Quote[] {
  const conversation = useCurrent((current) => current.conversation);
  const [quotes, setQuotes] = useState<Quote[]>([]);
  useEffect(() => {
    if (conversation) engine.models.quotes({ conversation: conversation.id }).then(setQuotes, console.warn);
  }, [conversation]);
  return quotes;
}

/** A choice that this model does not take is kept for the next model that does. */
function Options({ model }: { model: Model }): ReactNode {
  const chosen = useCurrent(optionsOf);
  return MODEL_OPTIONS.map(({ key, label, labels, acceptedBy }) => {
    const accepted = acceptedBy(model);
    const pressed = accepted.find((value) => value === chosen[key]) ?? null;
    return (
      accepted.length > 0 && (
        <div key={key} className="models-option" role="group" aria-label={label}>
          {label}
          <div className="models-choices">
            {[null, ...accepted].map((value) => (
              <button
                key={value ?? ''}
                type="button"
                aria-pressed={value === pressed}
                onClick={() => change({ [key]: value })}
              >
                {value ? labels[value] : 'Default'}
              </button>
            ))}
          </div>
        </div>
      )
    );
  });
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
