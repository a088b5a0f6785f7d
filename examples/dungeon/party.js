// Stands in for the players' clients. It keeps no state, so it plays on from a snapshot as if nothing had happened.

const STEP = 0.25;
const CAMP = [100, 64, 0];
const PARTY = {
  tank: { health: 600, range: 2, stats: { armour: 100 } },
  archer: { health: 250, range: 9, stats: { crit: 0.25 } },
  healer: { health: 250, range: 12, stats: {} },
};
const FOES = /Ghoul|Cultist|Skeleton|BoneKing/;

const has = (player, effect) => player.effects.some(({ name }) => name === effect);
const distance = (a, b) => Math.sqrt((a[0] - b[0]) * (a[0] - b[0]) + (a[2] - b[2]) * (a[2] - b[2]));

/** Sends what the players do before this tick. */
export function play(world, tick) {
  if (tick === 1) return arrive(world);
  const party = Object.keys(PARTY).map((key) => world.player(key));
  const foes = world.creatures().filter(({ template, state }) => FOES.test(template) && state !== 'dead');
  if (party.every(({ alive }) => !alive)) {
    if (foes.every(({ state }) => state === 'idle')) regroup(world);
    return;
  }
  // The oldest that is fighting, or else the next along the way.
  const foe = foes.find(({ state }) => state === 'combat') ?? foes.toSorted((a, b) => a.at[0] - b.at[0])[0];
  for (const player of party) {
    // The host enforces a player's stuns.
    if (!foe || !player.alive || has(player, 'dazed')) continue;
    const gap = distance(player.at, foe.at);
    if (gap > PARTY[player.key].range) {
      const [x, y, z] = player.at;
      world.movePlayer(player.key, x + ((foe.at[0] - x) / gap) * STEP, y, z + ((foe.at[2] - z) / gap) * STEP);
    } else if (tick % 20 === 0) act(world, player.key, foe, party);
  }
}

function arrive(world) {
  for (const [player, { health, stats }] of Object.entries(PARTY))
    world.send({ type: 'join', player, at: [-8, 64, 0], health, stats, groups: ['Crown'] });
  world.send({ type: 'spawn', template: 'Hound', at: [-8, 64, 1], owner: 'archer' });
  world.send({ type: 'join', player: 'outlaw', at: [-4, 64, 9], health: 100 });
}

function act(world, by, foe, party) {
  if (by === 'tank') return world.send({ type: 'hit', creature: foe.id, by, damage: 30, threat: 150 });
  if (by === 'archer') return world.send({ type: 'hit', creature: foe.id, by, damage: 50 });
  const living = party.filter(({ alive }) => alive);
  const dazed = living.find((player) => has(player, 'dazed'));
  if (dazed) return world.send({ type: 'effect', player: dazed.key, effect: 'dazed', remove: true });
  const hurt = living.find(({ key, health }) => health <= PARTY[key].health - 25);
  if (hurt) world.send({ type: 'heal', player: hurt.key, by, amount: 25 });
}

/** After a wipe they come back with the blessing that they should have brought. */
function regroup(world) {
  for (const player of Object.keys(PARTY)) {
    world.send({ type: 'revive', player, at: CAMP });
    world.send({ type: 'effect', player, effect: 'blessing' });
  }
}
