// Twenty seconds of four against four. The director says where and when; the game does the rest.
import { minimumEnemyDistance, notOccupied, presets, SpawnDirector } from 'teeming/director';

const TICK_RATE = 64;
const teams = { blue: ['ada', 'bo', 'cy', 'di'], red: ['ed', 'flo', 'gus', 'hal'] };
const players = new Map(Object.entries(teams).flatMap(([team, keys]) => keys.map((key) => [key, { key, team }])));
const living = () => [...players.values()].filter((player) => player.at);

const director = new SpawnDirector({
  seed: 'match-7',
  tickRate: TICK_RATE,
  rules: presets.teamDeathmatch,
  sites: [
    { id: 'blue-base', box: { min: [-8, 0, 32], max: [8, 0, 48] }, team: 'blue', yaw: 180 },
    { id: 'red-base', box: { min: [-8, 0, -48], max: [8, 0, -32] }, team: 'red' },
    { id: 'tower', at: [30, 6, 0] },
  ],
  conditions: [minimumEnemyDistance(12), notOccupied(1)],
  enemies: (team) => living().flatMap((player) => (player.team === team ? [] : [player.at])),
  // A wall along z = 0 is all the physics this game has.
  canSee: (from, to) => from[2] * to[2] >= 0,
});

const say = (tick, text) => console.log(`${(tick / TICK_RATE).toFixed(1).padStart(4)} s  ${text}`);
director.on('protectionEnded', ({ key, tick, reason }) => say(tick, `${key} loses protection (${reason})`));

function spawn(player, tick) {
  const result = director.choose({ key: player.key, team: player.team, tick });
  if (result.ok) {
    player.at = result.choice.at;
    say(tick, `${player.key} spawns at ${result.choice.site}`);
  } else {
    // Nowhere is safe. A veto is final, so wait and ask again.
    director.queueRespawnAt(player.key, tick + 1);
  }
}

function shoot(shooter, victim, tick) {
  director.reportAttack(shooter.key, tick);
  if (director.isProtected(victim.key, tick)) return say(tick, `${victim.key} shrugs off ${shooter.key}'s shot`);
  victim.at = undefined;
  director.queueRespawn(victim.key, tick);
  say(tick, `${shooter.key} kills ${victim.key}`);
}

for (const player of players.values()) spawn(player, 0);
for (let tick = 1; tick <= 20 * TICK_RATE; tick++) {
  for (const key of director.advance(tick)) spawn(players.get(key), tick);
  if (tick % 100 === 0) {
    const shooter = living()[(tick / 100) % living().length];
    const victim = living().find((player) => player.team !== shooter.team);
    if (victim) shoot(shooter, victim, tick);
  }
}
