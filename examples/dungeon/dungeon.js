// The dungeon, from west to east: the gate and its guards, a hall with a pack, an alcove with a rare, and the throne.

/** The host's only combat code: armour, and critical hits. */
export function damage({ by, target, amount, effect, random }) {
  const isCritical = effect === null && random() < (by?.stats.crit ?? 0);
  const armour = effect === null ? (target.stats.armour ?? 0) : 0;
  return { amount: (amount * (isCritical ? 2 : 1) * 100) / (100 + armour), tag: isCritical ? 'crit' : undefined };
}

const undead = { groups: ['Undead'], roamRadius: 0, detectionRange: 8 };
const king = {
  ...undead,
  script: 'boneKing',
  health: 3000,
  experience: 900,
  attackDamage: 30,
  stats: { armour: 25 },
  spellIds: ['skullBash'],
  loot: [{ table: 'hoard' }],
};

export const dungeon = {
  seed: 'barrow',
  terrain: { min: [-32, -32], max: [160, 32] },
  scripts: [new URL('king.js', import.meta.url)],
  damage,
  credit: 'shared',
  effects: {
    poison: { durationMs: 6000, everyMs: 2000, damage: 4, maxStacks: 3 },
    dazed: { durationMs: 8000, stun: true },
    fury: { durationMs: 600_000, damageDealtFactor: 10 },
    blessing: { durationMs: 600_000, damageTakenFactor: 0.1 },
  },
  spells: {
    bolt: { damage: 12, range: 14, castMs: 1000, cooldownMs: 1500 },
    groundFire: { damage: 6, range: 14, castMs: 500, cooldownMs: 15_000, radius: 3, lingerMs: 4000 },
    skullBash: { damage: 20, range: 3, cooldownMs: 20_000, applies: 'dazed' },
  },
  lootTables: {
    gems: [{ oneOf: [{ weight: 3, item: 'garnet' }, { item: 'diamond' }] }],
    hoard: [
      { item: 'gold', count: [80, 120] },
      { table: 'gems', rolls: 2 },
    ],
  },
  templates: {
    Guard: {
      script: 'rangeDetector',
      attackDamage: 40,
      groups: ['Crown'],
      friendlyTo: ['Crown'],
      hostileTo: ['Undead'],
    },
    Hound: { health: 300, attackDamage: 12 },
    Ghoul: { ...undead, health: 260, attackApplies: 'poison' },
    Cultist: { ...undead, health: 200, keepDistance: 10, spellIds: ['groundFire', 'bolt'] },
    Skeleton: { ...undead, health: 120, attackDamage: 8 },
    BoneKing: king,
    EnragedBoneKing: { ...king, attackIntervalMs: 1000, speedRun: 7 },
  },
  spawnPools: { rare: { max: 1 } },
  spawnPoints: [
    { name: 'gate', template: 'Guard', at: [0, 64, 3], count: 2, radius: 2 },
    { name: 'ghouls', template: 'Ghoul', at: [36, 64, 0], count: 2, radius: 2, encounter: 'hall' },
    { name: 'cultist', template: 'Cultist', at: [48, 64, 6], encounter: 'hall' },
    ...[-10, 0, 10].map((z, i) => ({
      name: `alcove ${i + 1}`,
      template: 'Ghoul',
      at: [80, 64, z],
      spawnPool: 'rare',
      with: { health: 500, experience: 200, loot: [{ table: 'gems' }], data: { title: 'Old Gnawer' } },
    })),
    { name: 'throne', template: 'BoneKing', at: [125, 64, 0] },
  ],
};
