import { Search } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useId, useState } from 'react';
import { isKey, keepFocus } from './keys.ts';
import './picker.css';

const STEPS = { ArrowDown: 1, ArrowUp: -1, PageDown: 5, PageUp: -5 };
const NEAR_END_PX = 300;

interface Props<Item> {
  /** The names of the field and of the list. */
  label: string;
  listLabel: string;
  placeholder: string;
  query: string;
  maxLength?: number;
  items: readonly Item[];
  /** Whether the items are still those of an earlier query. Enter then waits for the new ones. */
  isStale?: boolean;
  /** Shown after the field. */
  controls?: ReactNode;
  /** Shown in place of an empty list. */
  empty: ReactNode;
  renderItem: (item: Item) => ReactNode;
  onQuery: (query: string) => void;
  onPick: (item: Item) => void;
  onNearEnd?: () => void;
}

/** A field over a list. The caret stays in the field while the arrows move through the list. */
export function Picker<Item>(props: Props<Item>): ReactNode {
  const { query, items, isStale = false, onPick } = props;
  const id = useId();
  // A list that only grows keeps its first item, and so its place.
  const [place, setPlace] = useState({ first: items[0], index: 0 });
  const [isPicking, setIsPicking] = useState(false);
  const [first] = items;
  const active = place.first === first ? Math.min(place.index, items.length - 1) : 0;

  useEffect(() => {
    document.getElementById(`${id}-0`)?.parentElement?.scrollTo(0, 0);
  }, [id, first]);
  useEffect(() => {
    if (!isPicking || isStale) return;
    setIsPicking(false);
    if (items[active] !== undefined) onPick(items[active]);
  }, [isPicking, isStale, items, active, onPick]);

  function onKeyDown(event: KeyboardEvent): void {
    const step = Object.entries(STEPS).find(([key]) => isKey(event, key))?.[1];
    if (step) {
      const index = Math.max(0, Math.min(active + step, items.length - 1));
      setPlace({ first, index });
      document.getElementById(`${id}-${index}`)?.scrollIntoView({ block: 'nearest' });
    } else if (isKey(event, 'Enter')) setIsPicking(true);
    else return;
    event.preventDefault();
  }

  return (
    <>
      <div className="picker-field">
        <Search size={17} />
        <input
          role="combobox"
          aria-label={props.label}
          aria-controls={id}
          aria-expanded={items.length > 0}
          aria-autocomplete="list"
          aria-activedescendant={items.length > 0 ? `${id}-${active}` : undefined}
          placeholder={props.placeholder}
          dir="auto"
          spellCheck={false}
          maxLength={props.maxLength}
          value={query}
          autoFocus
          onFocus={(event) => event.target.select()}
          onChange={(event) => {
            setIsPicking(false);
            props.onQuery(event.target.value);
          }}
          onKeyDown={onKeyDown}
        />
        {props.controls}
      </div>
      {items.length === 0 && <div className="picker-empty">{props.empty}</div>}
      <div
        id={id}
        className="picker-list"
        role="listbox"
        aria-label={props.listLabel}
        aria-busy={isStale}
        hidden={items.length === 0}
        tabIndex={-1}
        onMouseDown={keepFocus}
        onScroll={({ currentTarget: list }) => {
          if (list.scrollHeight - list.scrollTop - list.clientHeight < NEAR_END_PX) props.onNearEnd?.();
        }}
      >
        {items.map((item, index) => (
          <div
            key={index}
            id={`${id}-${index}`}
            role="option"
            aria-selected={index === active}
            onPointerMove={() => index !== active && setPlace({ first, index })}
            onClick={() => onPick(item)}
          >
            {props.renderItem(item)}
          </div>
        ))}
      </div>
    </>
  );
}
