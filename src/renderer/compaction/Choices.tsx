import type { ReactNode } from 'react';
import { CHOICES, type Choice, type Problem } from '../../shared/errors.ts';
import { showTab } from '../context/panel.ts';
import { Button } from '../ui/Button.tsx';
import { keepFocus } from '../ui/keys.ts';
import { report } from '../ui/notices.ts';

/** Nothing went wrong: Pleat is asking before it spends. */
export function isQuestion({ code }: Problem): boolean {
  return code === 'needs-compaction' || code === 'request-budget';
}

interface Props {
  problem: Problem;
  onChoose: (choice: Choice) => Promise<unknown>;
}

/** The ways on that a problem offers, the likeliest first. */
export function Choices({ problem: { code, choices = [], link }, onChoose }: Props): ReactNode {
  return (
    <>
      {code === 'pins-too-large' && <Button onClick={() => showTab('Pins')}>Review the pins</Button>}
      {choices.map((choice, index) => (
        <Button
          key={choice}
          variant={index === 0 && code !== 'pins-too-large' ? 'primary' : 'secondary'}
          onMouseDown={keepFocus}
          onClick={() => void onChoose(choice).catch(report)}
        >
          {CHOICES[choice]}
        </Button>
      ))}
      {link && (
        <a className="button button-secondary" href={link.url} target="_blank" rel="noreferrer">
          {link.label}
        </a>
      )}
    </>
  );
}
