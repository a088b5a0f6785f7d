/** Names that the game defines and mods use without shipping them. Files of these names, as in `Assets.zip`, win. */
import type { BlockSet } from '../../../shared/content/rules.ts';

/** The advice for whatever only the game has. */
export const GIVE_ASSETS = "Give the game's Assets.zip as an earlier pack, to read it as it is.";

const words = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));

export const GAME_SUPPRESSION = words('Spawn_Camp Test Trork_Tier_3');

export const GAME_GROUPS = words(`
  Aggressive Aquatic Birds Bison Boar Bunny Camel Capture_Crate Chicken Chicken_Desert Cow Critters Deer Eats_Cactees
  Edible_Goblin_Scrapper Edible_Rat Fen_Stalker Feran Feran_Civilian Flock FlockPrey Goat Goblin Goblin_Lobber
  Goblin_No_Bosses Goblin_Scrapper Horse Kweebec Kweebec_Civilian Kweebec_Pets Kweebec_Prisoner Moose Mouflon Mouse
  Neutral Outlander Outlander_Marauder Outlander_Spar Outlander_Underlings Passive Pig Player Predators PredatorsBig
  Prey PreyBig Rabbit Ram Rat Scarak Scorpions Self Sheep Skeleton Skrill Snakes Spiders Test_Dummy Tests Trork
  Trork_Chieftain Trork_Spar Trork_Underlings Trork_Warrior Turkey Undead Vermin Void Warthog Zombie`);

/** Its roles that only swim. With the default template, one would never spawn in the sea. */
export const GAME_SWIMMERS = words(`
  Bluegill Catfish Clownfish Eel_Moray Frostgill Jellyfish_Blue Jellyfish_Cyan Jellyfish_Green Jellyfish_Man_Of_War
  Jellyfish_Red Jellyfish_Yellow Minnow Pike Piranha Piranha_Black Pufferfish Salmon Shark_Hammerhead Snapjaw Tang_Blue
  Tang_Chevron Tang_Lemon_Peel Tang_Sailfin Trout_Rainbow Whale_Humpback`);

export const GAME_BLOCK_SETS = words(`
  Beech Birds Breakables Bushes Chest Empty Fence Feran_Bed Feran_Campfire Gaia Gems Grass Hay IceAndSnow Kweebec
  Leaves Livestock_Feeding Moss Mud Necromancy_Bones Opaque Ore_Gold Ores Outlander Plant_Cactus Plant_Cactus_Flat
  Plant_Vines Portals_Oasis_Orange Portals_Oasis_Soil Rock Rock_Ice Rock_Quartzite Rubble Sand Scarak_Eggs Soil
  Soil_CorruptedOasis Soil_Mud Soil_NoSnow Soil_Sand Soil_Sandstone_Gravel Soil_Snow Stone StoneAndGrass StoneAndSoil
  Trash Treasure Tree Trork Trork_Bedroll Trork_Campfire Trork_Chest Tutorial_Rock Tutorial_Wood Volcanic Web Wood`);

/** For the sets of ground whose names are not how their blocks' names start: what those do start with. */
const PREFIXES = new Map([
  ['Birds', ['Soil', 'Rock', 'Plant_Leaves', 'Wood']],
  ['Grass', ['Soil_Grass']],
  ['IceAndSnow', ['Soil_Snow', 'Rock_Ice']],
  ['Leaves', ['Plant_Leaves']],
  ['Mud', ['Soil_Mud']],
  ['Portals_Oasis_Soil', ['Soil']],
  ['Sand', ['Soil_Sand']],
  ['Soil_NoSnow', ['Soil']],
  ['Stone', ['Rock']],
  ['StoneAndGrass', ['Rock', 'Soil_Grass']],
  ['StoneAndSoil', ['Rock', 'Soil']],
  ['Tree', ['Wood', 'Plant_Leaves']],
  ['Volcanic', ['Rock_Volcanic']],
]);

/** A block set that no pack has, as its name suggests: `Soil` holds `Soil_Grass`. */
export function guessBlockSet(name: string): BlockSet {
  const prefixes = [...(PREFIXES.get(name) ?? []), name];
  const include = prefixes.flatMap((prefix) => [`${prefix}_*`, prefix]);
  return { name, include, exclude: name === 'Soil_NoSnow' ? ['Soil_Snow*'] : [] };
}
