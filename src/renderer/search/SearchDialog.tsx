import { SearchX, TextSearch } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { formatCount } from '../../shared/format.ts';
import { MAX_QUERY_LENGTH } from '../../shared/limits.ts';
import type { Hit } from '../../shared/search.ts';
import { openConversation, useCurrent } from '../conversations/current.ts';
import { type SearchScope, closeDialog, openDialog } from '../dialogs.ts';
import { revealEntry } from '../transcript/reveal.ts';
import { Button } from '../ui/Button.tsx';
import { keepFocus } from '../ui/keys.ts';
import { Picker } from '../ui/Picker.tsx';
import { PickerDialog } from '../ui/PickerDialog.tsx';
import { HitRow } from './HitRow.tsx';
import { useResults } from './results.ts';
import './search.css';

const SCOPES = [
  ['all', 'All conversations'],
  ['conversation', 'This conversation'],
] as const;

/** Search opens on the last query, selected, so that the next hit is two keys away. */
let lastQuery = '';

export function SearchDialog({ scope, query: given }: { scope: SearchScope; query?: string }): ReactNode {
  const [query, setQuery] = useState((given || lastQuery).slice(0, MAX_QUERY_LENGTH));
  const current = useCurrent(({ id }) => id ?? undefined);
  const conversation = scope === 'conversation' ? current : undefined;
  const results = useResults(query, conversation);
  const { hits, problem } = results;
  useEffect(() => void (lastQuery = query), [query]);

  function open(hit: Hit): void {
    closeDialog();
    if (hit.entry === null) openConversation(hit.conversation);
    else void revealEntry(hit.conversation, hit.entry, results.query);
  }

  const count = results.hasMore ? `${hits.length}+ results` : formatCount(hits.length, 'result');
  const isBlank = results.query.trim() === '';
  const isWithin = results.conversation !== undefined;
  return (
    <PickerDialog title="Search" onClose={closeDialog}>
      <Picker
        label="Search"
        listLabel="Results"
        placeholder={conversation ? 'Search this conversation' : 'Search all conversations'}
        query={query}
        maxLength={MAX_QUERY_LENGTH}
        items={hits}
        isStale={results.isStale}
        controls={current && <ScopeSwitch scope={scope} />}
        empty={isBlank ? <Hints /> : <NoResults isWithin={isWithin} problem={problem?.message} />}
        renderItem={(hit) => <HitRow hit={hit} hasTitle={!isWithin} />}
        onQuery={setQuery}
        onPick={open}
        onNearEnd={results.loadMore}
      />
      <div className="search-foot">
        <span role="status">{!isBlank && (problem && hits.length > 0 ? problem.message : count)}</span>
        <span aria-hidden>
          <kbd>↑</kbd>
          <kbd>↓</kbd> Move <kbd>Enter</kbd> Open <kbd>Esc</kbd> Close
        </span>
      </div>
    </PickerDialog>
  );
}

function setScope(scope: SearchScope): void {
  openDialog({ name: 'search', scope });
}

function ScopeSwitch({ scope }: { scope: SearchScope }): ReactNode {
  return (
    <div className="search-scope" role="group" aria-label="Where to search" onMouseDown={keepFocus}>
      {SCOPES.map(([name, label]) => (
        <button key={name} type="button" aria-pressed={name === scope} onClick={() => setScope(name)}>
          {label}
        </button>
      ))}
    </div>
  );
}

function Hints(): ReactNode {
  return (
    <div className="search-empty">
      <TextSearch size={28} />
      <h2>Find anything that was said</h2>
      <p>Compacted messages and other branches are searched too.</p>
      <dl>
        <dt>night train</dt>
        <dd>Both words, in any order</dd>
        <dt>"night train"</dt>
        <dd>The exact phrase</dd>
        <dt>reserv*</dt>
        <dd>Words that start this way</dd>
      </dl>
    </div>
  );
}

function NoResults({ isWithin, problem }: { isWithin: boolean; problem: string | undefined }): ReactNode {
  return (
    <div className="search-empty">
      <SearchX size={28} />
      <h2>{problem ? 'The search failed' : `Nothing found${isWithin ? ' in this conversation' : ''}`}</h2>
      <p>{problem ?? 'A message must hold every word. Try fewer, or only the start of one.'}</p>
      {isWithin && (
        <Button onMouseDown={keepFocus} onClick={() => setScope('all')}>
          Search all conversations
        </Button>
      )}
    </div>
  );
}
