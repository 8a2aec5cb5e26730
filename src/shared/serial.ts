/** Runs work one piece at a time, in the order given. A piece that fails does not hold up the next. */
export class Serial {
  #last: Promise<unknown> = Promise.resolve();

  run<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#last.then(work);
    this.#last = result.catch(() => {});
    return result;
  }

  /** Resolves once all that was given so far has ended. */
  settled(): Promise<unknown> {
    return this.#last;
  }
}
