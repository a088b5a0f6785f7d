import type { InputOf } from '../../content/schema/inputs.ts';
import { locate } from '../../content/schema/positions.ts';
import { NO_EFFECTS, NO_STATS } from '../../state/effects.ts';
import type { Refusal } from '../../state/events.ts';
import type { Player } from '../../state/roster.ts';
import type { Sim } from '../../state/sim.ts';
import { killPlayer } from '../../systems/combat/death.ts';
import { resolveBlow } from '../../systems/combat/hits.ts';
import { tendPetsOf } from '../../systems/combat/pets.ts';
import { grantExperience as grant } from '../../systems/combat/rewards.ts';
import { isImmune } from '../../systems/creatures/effect-lists.ts';
import { linkPlayer } from '../../systems/creatures/owners.ts';
import { mergeStats } from '../../systems/creatures/stats.ts';
import { endRespawn, revive as bringBack } from '../../systems/players/respawns.ts';
import { noteAttack, noteHeal, wasKnown } from './by.ts';

/** A blow that is on its way when its player leaves still lands, for this long. */
const DEPARTED_SECONDS = 10;

export function join(sim: Sim, input: InputOf<'join'>): Refusal {
  const { roster } = sim;
  const isNew = sim.log.cause >= roster.firstNewInput;
  if (isNew && roster.unclaimed.delete(input.player)) return rejoin(sim, roster.byKey.get(input.player)!, input);
  if (roster.byKey.has(input.player)) return 'duplicate';
  if (roster.byKey.size >= sim.options.limits.players) return 'limit';
  const health = input.health ?? null;
  const fields = {
    key: input.player,
    team: input.team ?? null,
    class: input.class ?? null,
    level: input.level ?? 1,
    experience: input.experience ?? 0,
    health,
    maxHealth: health,
    alive: true,
    targetable: true,
    isProtected: false,
    stats: input.stats ? Object.freeze(input.stats) : NO_STATS,
    effects: NO_EFFECTS,
  };
  const player = roster.join(fields, locate(input.at));
  if (input.groups) roster.setGroups(player, input.groups);
  if (!isNew) roster.unclaimed.add(player.key);
  for (const id of sim.pets.of(player.key)) linkPlayer(sim, sim.state.creatures.byId(id)!, player);
  tendPetsOf(sim, player.key);
}

/** A player whom a snapshot brought back has connected again. What the join leaves out stays as it was saved. */
function rejoin(sim: Sim, player: Player, input: InputOf<'join'>): void {
  player.team = input.team ?? player.team;
  player.class = input.class ?? player.class;
  if (input.stats) player.stats = Object.freeze(input.stats);
  if (input.groups) sim.roster.setGroups(player, input.groups);
  player.experience = input.experience ?? (input.level === undefined ? player.experience : 0);
  player.level = input.level ?? player.level;
  if (input.health !== undefined) player.maxHealth = input.health;
  if (input.health !== undefined && player.alive) player.health = input.health;
  sim.roster.move(player, ...input.at);
}

export function leave(sim: Sim, input: InputOf<'leave'>): Refusal {
  const player = sim.roster.byKey.get(input.player);
  if (!player) return 'unknown';
  endRespawn(sim, player);
  sim.roster.leave(player);
  sim.roster.departed.set(player.key, sim.tick + Math.ceil(DEPARTED_SECONDS * sim.content.tickRate));
  tendPetsOf(sim, player.key);
}

export function die(sim: Sim, input: InputOf<'die'>): Refusal {
  const player = sim.roster.byKey.get(input.player);
  if (!player?.alive) return player ? 'dead' : 'unknown';
  killPlayer(sim, player, null);
}

/** The position is the three numbers from `at[from]` on. */
export function move(sim: Sim, key: string, at: ArrayLike<number>, from: number): Refusal {
  const { roster, director, tick } = sim;
  const row = roster.nextToMove(key);
  if (row < 0) return 'unknown';
  if (roster.unclaimed.size > 0 && sim.log.cause >= roster.firstNewInput) roster.unclaimed.delete(key);
  roster.step(row, at, from, tick);
  if (director && roster.byRow[row]!.isProtected)
    director.reportMove(key, [at[from], at[from + 1], at[from + 2]], tick);
}

export function revive(sim: Sim, input: InputOf<'revive'>): Refusal {
  const player = sim.roster.byKey.get(input.player);
  if (!player || player.alive) return player ? 'alive' : 'unknown';
  endRespawn(sim, player);
  bringBack(sim, player, locate(input.at));
}

export function setPlayer(
  sim: Sim,
  { player: key, groups, targetable, team, maxHealth, stats }: InputOf<'setPlayer'>,
): Refusal {
  const player = sim.roster.byKey.get(key);
  if (!player) return 'unknown';

  const merged = stats ? mergeStats(player.stats, stats) : player.stats;
  if (!merged) return 'limit';
  player.stats = merged;
  if (targetable !== undefined) player.targetable = targetable;
  if (team !== undefined) player.team = team;
  if (groups) sim.roster.setGroups(player, groups);
  if (maxHealth !== undefined) {
    player.maxHealth = maxHealth;
    player.health = player.alive ? Math.min(player.health ?? maxHealth, maxHealth) : 0;
  }
  sim.roster.update(player);
}

export function grantExperience(sim: Sim, input: InputOf<'grantExperience'>): Refusal {
  const player = sim.roster.byKey.get(input.player);
  if (!player) return 'unknown';
  grant(sim, player, input.amount);
}

export function hit(sim: Sim, input: InputOf<'hit'>): Refusal {
  const player = sim.roster.byKey.get(input.player!);
  if (!player || !wasKnown(sim, input.by)) return 'unknown';
  if (!player.alive) return 'dead';
  if (player.isProtected) return 'protected';
  if (isImmune(player.effects)) return 'immune';
  noteAttack(sim, input.by);
  resolveBlow(sim, { by: input.by ?? null, victim: player, damage: input.damage });
}

export function heal(sim: Sim, input: InputOf<'heal'>): Refusal {
  const player = sim.roster.byKey.get(input.player!);
  if (!player?.alive) return player ? 'dead' : 'unknown';
  if (!wasKnown(sim, input.by)) return 'unknown';
  if (player.health !== null) player.health = Math.min(player.maxHealth!, player.health + input.amount);
  noteHeal(sim, player.key, input.by, input.amount);
}
