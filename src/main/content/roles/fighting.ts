/** A role's attack, its temper, and whom it fights. */
import { LIMITS } from '../../../shared/base/limits.ts';
import { DEFAULT_DETECTION_RANGE } from '../../../shared/content/built-in-scripts.ts';
import { amount } from '../schema/roles.ts';
import { isFields } from '../schema/introspect.ts';
import type { Sides } from './attitudes.ts';
import type { Temper } from './bases.ts';
import type { Reading } from './reading.ts';
import type { Settings } from './settings.ts';
import { fieldOf, keysOf, type Value } from './values.ts';

/** Keys that only a role which can attack has a use for. */
const ARMS = ['Attack', 'AttackSequence', 'AttackDistance', '_CombatConfig'];

/** A temper that is known from outside the role's own keys, and how. */
export interface KnownTemper {
  temper: Temper;
  why: string;
}

export function readAttack(settings: Settings, reading: Reading): void {
  const reach = settings.get('AttackDistance');
  reading.take('attackRange', reach && Math.min(reach, LIMITS.radius));
  const damage = damageOf(settings);
  reading.take('attackDamage', damage && Math.min(Math.round(damage) || 1, LIMITS.health));
  const pause = settings.get('AttackPauseRange');
  reading.take('attackIntervalMs', pause && Math.min(Math.round((pause[0] + pause[1]) * 500), LIMITS.durationMs));
}

/** Of the nearest file that gives any: `Melee_Damage`, or else the first attack. Its kinds of damage add up. */
function damageOf(settings: Settings): number | undefined {
  for (const vars of settings.interactionVars()) {
    for (const key of ['Melee_Damage', ...keysOf(vars)]) {
      for (const interaction of settings.list(fieldOf(fieldOf(vars, key), 'Interactions'))) {
        const base = fieldOf(fieldOf(interaction, 'DamageCalculator'), 'BaseDamage');
        const parts = partsOf(base).flatMap((part) => settings.read(amount, part) ?? []);
        if (parts.length === 0) continue;
        settings.used.add('_interactionvars').add('interactionvars');
        return parts.reduce((sum, part) => sum + part, 0);
      }
    }
  }
  return undefined;
}

function partsOf(base: Value | undefined): (Value | undefined)[] {
  return isFields(base?.value) && !fieldOf(base, 'Compute') ? keysOf(base).map((key) => fieldOf(base, key)) : [base];
}

export function readTemper(settings: Settings, known: KnownTemper | undefined, sides: Sides, reading: Reading): Temper {
  const isArmed = 'attackDamage' in reading.read || ARMS.some((key) => settings.has(key));
  const { temper, why } = temperBySides(sides, known) ?? temperOf(settings, known, isArmed);
  reading.assumed.unshift(`${temper} (${why})`);
  const guards = temper === 'Neutral' && settings.get('DefaultNPCAttitude') === 'Hostile' && isArmed;
  // To prey, a hostile group is one to run from.
  const fights = temper === 'Aggressive' || (temper === 'Neutral' && (isArmed || (!known && sides.hostile.length > 0)));
  if (!fights) reading.assume('whenHit', 'flee', temper === 'Passive' ? 'it is Passive' : 'it has no attack');
  if (sides.friendly.length > 0) reading.take('friendlyTo', sides.friendly);
  if (fights && sides.hostile.length > 0) reading.take('hostileTo', sides.hostile);
  else if (guards) reading.assume('hostileTo', ['Aggressive'], 'DefaultNPCAttitude is Hostile');
  if (temper !== 'Aggressive' && !reading.fields.hostileTo) return temper;

  if (temper !== 'Aggressive') reading.fields.attacksPlayers = false;
  const ranges = [settings.get('ViewRange'), settings.get('HearingRange')].filter((range) => range !== undefined);
  if (ranges.length > 0) reading.take('detectionRange', Math.min(Math.max(...ranges), LIMITS.radius));
  else reading.assume('detectionRange', DEFAULT_DETECTION_RANGE, 'no ViewRange or HearingRange');
  return temper;
}

/** The game's group `Player` holds every player. */
function temperBySides({ hostile, friendly }: Sides, known: KnownTemper | undefined): KnownTemper | undefined {
  if (known && known.temper !== 'Aggressive') return undefined;
  if (friendly.includes('Player')) return { temper: 'Neutral', why: 'its attitude group spares Player' };
  return hostile.includes('Player')
    ? { temper: 'Aggressive', why: 'its attitude group is hostile to Player' }
    : undefined;
}

function temperOf(settings: Settings, known: KnownTemper | undefined, isArmed: boolean): KnownTemper {
  if (known && known.temper !== 'Aggressive') return known;
  const attitude = settings.get('DefaultPlayerAttitude');
  const why = `DefaultPlayerAttitude is ${attitude}`;
  // The game's predators are `Neutral`, and attack.
  if (known)
    return attitude === undefined || attitude === 'Hostile' || attitude === 'Neutral'
      ? known
      : { temper: 'Neutral', why };
  if (attitude !== undefined) return { temper: attitude === 'Hostile' ? 'Aggressive' : 'Neutral', why };
  return isArmed
    ? { temper: 'Aggressive', why: 'it has an attack' }
    : { temper: 'Neutral', why: 'nothing says otherwise' };
}
