/** What Teeming assumes of the game's base roles, whose temper lies in behaviour trees that it does not read. */
import type { TemplateOptions } from '../schema/templates.ts';

/** Each is also the name of the group that roles of that temper are in. */
export const TEMPERS = ['Aggressive', 'Neutral', 'Passive'] as const;
export type Temper = (typeof TEMPERS)[number];
export type Move = TemplateOptions['moves'][number];

export const GAME_BASES: ReadonlyMap<string, { temper: Temper; move: Move }> = new Map([
  ['Template_Predator', { temper: 'Aggressive', move: 'walk' }],
  ['Template_Intelligent', { temper: 'Aggressive', move: 'walk' }],
  ['Template_Aggressive_Zombies', { temper: 'Aggressive', move: 'walk' }],
  ['Template_Animal_Neutral', { temper: 'Neutral', move: 'walk' }],
  ['Template_Summoned_Ally', { temper: 'Neutral', move: 'walk' }],
  ['Template_Livestock', { temper: 'Passive', move: 'walk' }],
  ['Template_Beasts_Passive_Critter', { temper: 'Passive', move: 'walk' }],
  ['Template_Edible_Critter', { temper: 'Passive', move: 'walk' }],
  ['Template_Birds_Passive', { temper: 'Passive', move: 'fly' }],
  ['Template_Flying_Aggressive', { temper: 'Aggressive', move: 'fly' }],
  ['Template_Swimming_Passive', { temper: 'Passive', move: 'swim' }],
  ['Template_Swimming_Aggressive', { temper: 'Aggressive', move: 'swim' }],
]);

/** How the names of the game's creatures start. */
const FAMILIES = new Set(
  `Antelope Armadillo Bat Bear Bison Boar Bunny Camel Chicken Cow Crab Crocodile Crow Deer Dragon Duck Emberwulf Feran
  Fox Frog Ghoul Goat Goblin Golem Hawk Horse Hyena Klops Kweebec Leopard Moose Mosshorn Mouflon Mouse Outlander Owl Pig
  Piranha Rabbit Ram Raptor Rat Raven Rex Scarak Scorpion Shark Sheep Skeleton Skrill Snake Spider Spirit Tiger Toad
  Trork Turkey Warthog Werewolf Wolf Wraith Yeti Zombie`.split(/\s+/),
);

/** Whether a name is like those of the game's creatures, such as `Wolf_Black`, which mods also use as bases. */
export function looksLikeGameRole(id: string): boolean {
  return FAMILIES.has(id.split('_')[0]);
}
