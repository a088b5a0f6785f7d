/** `served`, with a real game's content: casters, effects, a damage formula, two factions, a script and fliers. */
import type { DamageFunction, Template, WorldOptions } from 'teeming';
import { noise } from '../random.js';
import type { Result, Settings } from '../settings.ts';
import { content } from './plains.js';
import { measure as measureServed } from './served.ts';

const { Wolf, Deer } = content.templates;
const wolf: Template = { ...Wolf, stats: { power: 20 } };
const bandit: Template = { ...wolf, groups: ['Aggressive', 'Bandits'], hostileTo: ['Guards'] };
const caster: Template = { ...wolf, keepDistance: 6 };

/** Creatures have no armour, so that a player's hit still kills, as it does in `served`. */
const damage: DamageFunction = ({ by, target, amount, random }) => {
  const isCritical = random() < 0.05;
  const power = 100 + (by?.stats.power ?? 0);
  const dealt = (amount * power * (isCritical ? 2 : 1)) / (100 + (target.stats.armour ?? 0));
  return { amount: dealt, tag: isCritical ? 'crit' : undefined };
};

const options: WorldOptions = {
  damage,
  scripts: [new URL('roam-script.js', import.meta.url)],
  effects: {
    poison: { durationMs: 4000, everyMs: 2000, damage: 2, maxStacks: 3 },
    chill: { durationMs: 4000, speedFactor: 0.7 },
  },
  spells: {
    bolt: { damage: 10, castMs: 1000 },
    frost: { damage: 10, castMs: 1000, applies: 'chill' },
  },
  templates: {
    Wolf: wolf,
    Spider: { ...wolf, attackApplies: 'poison' },
    Mage: { ...caster, spellIds: ['bolt'] },
    FrostMage: { ...caster, spellIds: ['frost'], attackApplies: 'chill' },
    Bandit: bandit,
    Guard: { ...Deer, groups: ['Guards'], hostileTo: ['Bandits'], attacksPlayers: false, attackApplies: 'poison' },
    Deer,
    Bat: { ...wolf, moves: ['fly'], height: 1 },
    Crow: { ...Deer, moves: ['fly'], height: 1, flyHeight: [3, 8] },
    Hare: { ...Deer, script: 'roam' },
  },
};

/** Spawn rules make only wolves and deer, so the points have a little more than their share of the rest. */
const AGGRESSIVE = { Mage: 0.36, FrostMage: 0.18, Bandit: 0.11, Spider: 0.16, Bat: 0.06, Wolf: 0.13 };
const PEACEFUL = { Guard: 0.11, Hare: 0.22, Crow: 0.16, Deer: 0.51 };

function templateOf(point: number): string {
  const shares = Object.entries(point & 1 ? AGGRESSIVE : PEACEFUL);
  let left = noise(point, 41);
  return (shares.find(([, share]) => (left -= share) < 0) ?? shares.at(-1)!)[0];
}

export function measure(settings: Settings): Promise<Result> {
  return measureServed(settings, options, templateOf);
}
