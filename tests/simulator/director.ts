import type { Pause } from './delivery.ts';
import { type Gate, type Gatekeeper, createGate } from './gate.ts';
import { DEFAULT_REASONING } from './model.ts';
import type { Behaviour, Kind, Reply, Request } from './types.ts';

export interface HoldOptions {
  /** A stream that never passes this point is held just before its last event. */
  at?: 'headers' | 'mid-stream' | 'reasoning';
  reply?: Behaviour;
}

interface Plan {
  scripted: Behaviour[];
  standing?: Behaviour | undefined;
  holds: { keeper: Gatekeeper<Request>; options: HoldOptions }[];
  awaited: ((request: Request) => void)[];
}

/** Records requests, and knows what a test wants done with the next of each kind. */
export class Director {
  readonly requests: Request[] = [];
  readonly malformed: Request[] = [];
  readonly #plans = new Map<Kind, Plan>();

  readonly of = (kind: Kind): Request[] => this.requests.filter((request) => request.kind === kind);

  readonly next = (kind: Kind): Promise<Request> => new Promise((resolve) => this.#plan(kind).awaited.push(resolve));

  readonly script = (kind: Kind, ...behaviours: Behaviour[]): void => {
    this.#plan(kind).scripted.push(...behaviours);
  };

  readonly always = (kind: Kind, behaviour: Behaviour | undefined): void => {
    this.#plan(kind).standing = behaviour;
  };

  readonly hold = (kind: Kind, options: HoldOptions = {}): Gate<Request> => {
    const keeper = createGate<Request>();
    this.#plan(kind).holds.push({ keeper, options });
    return keeper.gate;
  };

  record(request: Request): void {
    this.requests.push(request);
    for (const resolve of this.#plan(request.kind).awaited.splice(0)) resolve(request);
  }

  /** Uses up the hold and the behaviour that this valid request is due. */
  direct(request: Request, fallback: Behaviour | undefined): { reply: Reply; pause: Pause } {
    const plan = this.#plan(request.kind);
    const hold = plan.holds.shift();
    const at = hold?.options.at ?? 'headers';
    const replyOf = (behaviour: Behaviour | undefined): Reply | undefined =>
      typeof behaviour === 'function' ? behaviour(request) : behaviour;
    const reply = { ...(replyOf(hold?.options.reply ?? plan.scripted.shift() ?? plan.standing) ?? replyOf(fallback)) };
    if (at === 'reasoning' || reply.after === 'reasoning') reply.reasoning ??= DEFAULT_REASONING;
    return {
      reply,
      async pause(point) {
        if (point === at || point === 'end') await hold?.keeper.wait(request, request.closed);
      },
    };
  }

  #plan(kind: Kind): Plan {
    const plan = this.#plans.get(kind) ?? { scripted: [], holds: [], awaited: [] };
    this.#plans.set(kind, plan);
    return plan;
  }
}
