import { reject } from './fields.ts';
import type { DirectorSignals } from './types.ts';

type Listeners<Names extends keyof DirectorSignals = keyof DirectorSignals> = {
  [Name in Names]: readonly ((event: DirectorSignals[Name]) => void)[];
};

/** Calls listeners at once, in the order they were added. Lists are replaced, never edited, so one may leave mid-call. */
export class Signals {
  readonly #listeners: Listeners = { chosen: [], failed: [], respawnDue: [], protectionEnded: [] };

  on<Name extends keyof DirectorSignals>(signal: Name, listener: (event: DirectorSignals[Name]) => void): () => void {
    const all: Listeners<Name> = this.#listeners;
    if (!Object.hasOwn(all, signal)) reject('signal', `must be one of ${Object.keys(all).join(', ')}`);
    if (typeof listener !== 'function') reject('listener', 'must be a function');
    // The wrapper tells two subscriptions of one function apart.
    const subscription = (event: DirectorSignals[Name]): void => listener(event);
    all[signal] = [...all[signal], subscription];
    return () => {
      all[signal] = all[signal].filter((other) => other !== subscription);
    };
  }

  emit<Name extends keyof DirectorSignals>(signal: Name, event: DirectorSignals[Name]): void {
    for (const listener of this.#listeners[signal]) listener(event);
  }
}
