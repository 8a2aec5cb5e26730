import type { Effort, Model, ServiceTier, Verbosity } from '../../shared/models.ts';

const EFFORT_LABELS: Record<Effort, string> = {
  none: 'None',
  low: 'Low',
  medium: 'Medium',
  high: 'High',
  xhigh: 'Highest',
};
const VERBOSITY_LABELS: Record<Verbosity, string> = { low: 'Brief', medium: 'Balanced', high: 'Thorough' };
const TIER_LABELS: Record<ServiceTier, string> = { flex: 'Flex', default: 'Standard', priority: 'Priority' };

interface ModelOption {
  /** The same in a conversation's options and in the settings. */
  key: 'effort' | 'verbosity' | 'serviceTier';
  label: string;
  labels: Record<string, string>;
  acceptedBy(this: void, model: Model): readonly string[];
}

export const MODEL_OPTIONS: ModelOption[] = [
  { key: 'effort', label: 'Effort', labels: EFFORT_LABELS, acceptedBy: (model) => model.efforts },
  { key: 'verbosity', label: 'Verbosity', labels: VERBOSITY_LABELS, acceptedBy: (model) => model.verbosities },
  { key: 'serviceTier', label: 'Service tier', labels: TIER_LABELS, acceptedBy: (model) => model.serviceTiers },
];

export const TIER_NOTES: Partial<Record<string, string>> = {
  flex: 'Flex is slower, at half the price.',
  priority: 'Priority is faster, at twice the price.',
};
