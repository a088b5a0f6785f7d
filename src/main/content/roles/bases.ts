/** What Teeming assumes of the game's base roles, whose temper lies in behaviour trees that it does not read. */
import type { TemplateOptions } from '../schema/templates.ts';

/** Each is also the name of the group that roles of that temper are in. */
export const TEMPERS = ['Aggressive', 'Neutral', 'Passive'] as const;
export type Temper = (typeof TEMPERS)[number];
export type Move = TemplateOptions['moves'][number];

export interface Nature {
  temper: Temper;
  move: Move;
}

export const GAME_BASES: ReadonlyMap<string, Nature> = new Map([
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

const family = (temper: Temper, move: Move, names: string): [string, Nature][] =>
  names.split(/\s+/).map((name) => [name, { temper, move }]);

/** By the first word of the names of the game's creatures, and of their bases. */
const FAMILIES = new Map([
  ...family(
    'Aggressive',
    'walk',
    `Aggressive Bear Crawler Crocodile Dragon Emberwulf Fen Ghoul Goblin Golem Hedera Hyena Leopard Outlander Raptor Rat
    Rex Saurian Scarak Scorpion Shadow Skeleton Snake Snapdragon Spawn Spider Spirit Tiger Toad Trork Werewolf Wolf
    Wraith Yeti Zombie`,
  ),
  ...family(
    'Neutral',
    'walk',
    `Antelope Armadillo Beasts Bison Boar Bramblekin Bunny Cactee Camel Chicken Cow Crab Deer Feran Flamingo Fox Goat
    Horse Klops Kweebec Lobster Moose Mosshorn Mouflon Penguin Pig Rabbit Ram Sheep Skrill Slothian Temple Tetrabird
    Tortoise Trillodon Tuluk Turkey Warthog`,
  ),
  ...family('Passive', 'walk', 'Frog Gecko Meerkat Mouse Snail Squirrel Tamed'),
  ...family('Aggressive', 'fly', 'Eye'),
  ...family('Passive', 'fly', 'Bat Bluebird Crow Duck Finch Hawk Owl Parrot Pigeon Raven Sparrow Vulture Woodpecker'),
  ...family('Aggressive', 'swim', 'Eel Piranha Shark Snapjaw'),
  ...family(
    'Passive',
    'swim',
    'Bluegill Catfish Clownfish Frostgill Jellyfish Minnow Pike Pufferfish Salmon Tang Trout Whale',
  ),
]);

/** A guess at a base that is named like one of the game's, such as `Wolf_Black` or `Template_Goblin_Ogre`. */
export function familyOf(id: string): Nature | undefined {
  return FAMILIES.get(id.replace(/^Template_/, '').split('_')[0]);
}
