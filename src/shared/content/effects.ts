/** An effect, compiled. */
export interface Effect {
  name: string;
  durationTicks: number;
  /** 0 if it has no pulses. */
  everyTicks: number;
  damage: number;
  heal: number;
  speedFactor: number;
  stun: boolean;
  silence: boolean;
  fear: boolean;
  immune: boolean;
  damageDealtFactor: number;
  damageTakenFactor: number;
  breaksOnDamage: boolean;
  maxStacks: number;
}

/** The name of every effect that the `control` input makes. */
export const CONTROL = 'control';

export function controlEffect(durationTicks: number, stun: boolean, speedFactor: number): Effect {
  return {
    name: CONTROL,
    durationTicks,
    everyTicks: 0,
    damage: 0,
    heal: 0,
    speedFactor,
    stun,
    silence: false,
    fear: false,
    immune: false,
    damageDealtFactor: 1,
    damageTakenFactor: 1,
    breaksOnDamage: false,
    maxStacks: 1,
  };
}

/** The strongest slow counts, times the strongest haste. */
export function speedFactorOf(effects: readonly { effect: Effect }[]): number {
  let slowest = 1;
  let fastest = 1;
  for (const { effect } of effects) {
    slowest = Math.min(slowest, effect.speedFactor);
    fastest = Math.max(fastest, effect.speedFactor);
  }
  return slowest * fastest;
}

/** Applying one that is harmful is an attack. */
export function isHarmful(effect: Effect): boolean {
  const { damage, speedFactor, stun, silence, fear, damageDealtFactor, damageTakenFactor } = effect;
  return damage > 0 || speedFactor < 1 || stun || silence || fear || damageDealtFactor < 1 || damageTakenFactor > 1;
}
