import { HALF_TURN, toPosition } from '../../shared/base/geometry.ts';
import { healthOf } from '../../shared/tables/creatures/health.ts';
import type { Creature } from '../../shared/tables/creatures/record.ts';
import { type CreatureState, STATE_NAMES } from '../../shared/tables/creatures/states.ts';
import type { Position } from '../content/schema/fields.ts';
import { liveTargetOf } from '../state/actors.ts';
import type { RunningEffect } from '../state/effects.ts';
import type { Actor } from '../state/events.ts';
import type { Player } from '../state/roster.ts';
import type { Sim } from '../state/sim.ts';
import { stanceOf } from '../systems/combat/pets.ts';
import { requiredAt } from '../systems/combat/rewards.ts';
import { effectsOf, namesOf } from '../systems/creatures/effect-lists.ts';
import { statsOf } from '../systems/creatures/stats.ts';
import { describeCast } from '../systems/views/activities.ts';

/** An effect that is running. */
export interface EffectInfo {
  name: string;
  stacks: number;
  endsTick: number;
  /** Who applied it last. */
  by: Actor | null;
}

/** A copy of a creature, as it was when asked for. */
export interface CreatureInfo {
  id: number;
  template: string;
  at: Position;
  /** In radians: 0 faces +z, and π/2 faces +x. */
  yaw: number;
  home: Position;
  health: number;
  maxHealth: number;
  state: CreatureState;
  target: Actor | null;
  casting: { spell: string; endsTick: number } | null;
  effects: EffectInfo[];
  stats: Record<string, number>;
  source: string | null;
  /** Only a pet has these two. */
  owner?: string;
  stance?: 'assist' | 'passive' | 'stay';
  /** The template's `data`, if it has any. */
  data?: unknown;
}

/** A copy of a player, as it was when asked for. */
export interface PlayerInfo {
  key: string;
  at: Position;
  level: number;
  experience: number;
  /** The XP needed to leave this level; null at the top one. */
  required: number | null;
  /** Null if the host keeps it. */
  health: number | null;
  alive: boolean;
  effects: EffectInfo[];
  stats: Record<string, number>;
  groups: string[];
}

/** Reads only what think leaves alone, so it is safe while workers run. */
export function describeCreature(sim: Sim, creature: Creature): CreatureInfo {
  const { motion, hot } = sim.state.creatures;
  const { slot } = creature;
  const template = sim.content.templates[hot.template[slot]];
  const info: CreatureInfo = {
    id: creature.id,
    template: template.name,
    at: toPosition(sim.state.creatures.position(slot)),
    yaw: (motion.yawAt(slot) * Math.PI) / HALF_TURN,
    home: [creature.homeX, creature.homeY, creature.homeZ],
    health: healthOf(sim, creature),
    maxHealth: template.health,
    state: STATE_NAMES[hot.state[slot]],
    target: liveTargetOf(sim, creature),
    casting: describeCast(sim, creature),
    effects: describeEffects(effectsOf(sim, creature)),
    stats: { ...statsOf(sim, creature) },
    source: sim.sources.of(creature)?.name ?? null,
  };
  const owner = sim.pets.get(creature.id);
  if (owner !== undefined) Object.assign(info, { owner, stance: stanceOf(sim, creature) });
  const data = sim.templateData[hot.template[slot]];
  if (data !== undefined) info.data = data;
  return info;
}

export function describePlayer(sim: Sim, player: Player): PlayerInfo {
  const { key, level, experience, health, alive } = player;
  return {
    key,
    at: toPosition(sim.roster.position(player)),
    level,
    experience,
    required: requiredAt(sim, level),
    health,
    alive,
    effects: describeEffects(player.effects),
    stats: { ...player.stats },
    groups: [...player.groups],
  };
}

/** Several controls are shown as one, which lasts as long as the longest. */
function describeEffects(effects: readonly RunningEffect[]): EffectInfo[] {
  return namesOf(effects).map((name) => {
    const { appliers, endTick } = effects
      .filter(({ effect }) => effect.name === name)
      .reduce((longest, each) => (each.endTick > longest.endTick ? each : longest));
    return { name, stacks: appliers.length, endsTick: endTick, by: appliers.at(-1) ?? null };
  });
}
