/** Bounds that no option changes. docs/limits.md gives the same table to users. */
export const LIMITS = {
  /** Furthest x or z from the origin, in blocks. */
  coordinate: 1_024_000,
  /** Highest and lowest floor or ceiling, in blocks. */
  height: 30_000,
  /** Any radius, range or distance, in blocks. */
  radius: 10_000,
  speed: 1000,
  /** A template's `radius`. */
  bodyRadius: 100,
  /** A template's `width`, and the names in its `avoids`. */
  bodyWidth: 16,
  avoids: 64,
  /** Health, damage and threat of one hit. */
  health: 2_000_000_000,
  durationMs: 100 * 366 * 86_400_000,
  spansPerColumn: 32,
  fluidDepth: 30_000,
  /** Distinct block, environment and fluid names in one world. */
  terrainNames: 65_000,
  templates: 65_000,
  waypoints: 10_000,
  nameLength: 1000,
  threads: 64,
  groupsPerPlayer: 64,
  spellsPerTemplate: 64,
  spellRadius: 256,
  /** Patches of ground that one caster keeps going. */
  areasPerCaster: 16,
  /** Effects on one creature or player, and in one list of a template or a spell. */
  effectsAtOnce: 64,
  stacks: 100,
  /** Names in the `stats` of one creature or player. */
  stats: 256,
  /** Numbers in one script's memory. */
  scriptMemory: 256,
  /** Summons, events and attacks that one creature's script may ask for in one tick. */
  scriptRequests: 1000,
  /** Messages that may wait for one creature's script. */
  scriptMessages: 1000,
  /** Characters of JSON in one event from a script, or one message to it. */
  customEventLength: 65_536,
  /** Nodes that one path search may expand before its goal counts as out of reach. */
  pathNodes: 32_768,
  /** The same for `world.findPath`. */
  findPathNodes: 2_000_000,
  flockSize: 256,
  /** Draws in one round of a beacon. */
  concurrentSpawns: 256,
  /** Creatures that one beacon, chunk or player may be asked to hold. */
  spawnCap: 100_000,
  entriesPerRule: 1000,
  /** Loot tables inside one another. */
  lootNesting: 16,
  /** Rolls that one death can make, through all its loot tables. */
  lootRolls: 10_000,
  /** Characters in one `Compute` of a role. */
  expressionLength: 1000,
  /** Depth of an expression, with those of the parameters that it names. */
  expressionDepth: 200,
  /** Characters in all the expressions that are worked out for one role. */
  expressionsPerRole: 10_000,
  /** The weight of an entry or a flock size, or a moon phase's factor. */
  weight: 1_000_000_000_000,
  /** Environments, groups or patterns in one list of a rule, group or block set file. */
  namesPerList: 10_000,
  /** Comparisons made in sorting roles into groups. */
  groupMatches: 5_000_000,
  /** Pretend players in one run. */
  bots: 100_000,
  rules: 50_000,
  ruleFileBytes: 1 << 20,
  /** Entries in one .zip or .jar, and the unpacked size of those that are read. */
  archiveEntries: 500_000,
  archiveBytes: 64 << 20,
  worldFileBytes: 64 << 20,
  /** One level: the size of its file, its triangles, and the blocks from its lowest point to its highest. */
  meshFileBytes: 256 << 20,
  meshTriangles: 2_000_000,
  meshHeight: 2000,
  /** Squares of 160 cells that have a floor in them. */
  meshTiles: 4096,
  meshParts: 1000,
  meshLinks: 10_000,
  /** Sizes of body that one level is baked for. */
  meshBodies: 16,
  /** Depth of brackets in a JSON file, of folders in a pack, and of `Parent` or group chains. */
  nesting: 64,
} as const;

/** The settable limits: the `limits` option with its defaults filled in. */
export interface Limits {
  creatures: number;
  players: number;
  chunks: number;
  /** Spawn points, markers, beacons and suppressors together. */
  sources: number;
  inputsPerTick: number;
  pathNodesPerTick: number;
  /** How long one call of a user's script may run on a worker. */
  scriptTimeoutMs: number;
  /** How long a worker may go without progress before it is replaced. */
  jobTimeoutMs: number;
}
