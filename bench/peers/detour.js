/**
 * DetourCrowd, through recast-navigation, on `dungeon`: a navmesh of the same map, agents that start where our
 * creatures do, and the same players on the same routes. Like a creature, an agent asks for a new path when its player
 * has moved 1.5 blocks. Those requests and `crowd.update` are on the clock; building the mesh is not.
 *
 * It does more: agents accelerate and push each other apart, and with `avoids`, which is its default, they steer round
 * each other too. It does less: no sight, attacks, threat, leash or events, and nobody reads where its agents are.
 * Below a pillar they wait for good, where creatures give up, go home and are pulled again. Its
 * searches are all its requests; ours are only those for which no straight line would do.
 */
import { Crowd, init } from 'recast-navigation';
import { generateTiledNavMesh } from 'recast-navigation/generators';
import { timeCalls } from '../measure.js';
import { GHOUL, isClose, openDungeon, ticksOf } from '../workloads/dungeon.js';

const TICK_SECONDS = 1 / 20;
const REPLAN_DISTANCE = 1.5;
const RADIUS = 0.25;
const CELL = 0.25;

/** One upward quad for each run of open columns in a row. */
function buildNavMesh(rows, players) {
  const grid = rows.map((row) => Array.from(row));
  for (const { at, isOnPillar } of players.values()) if (isOnPillar) grid[at[2] | 0][at[0] | 0] = '#';
  const positions = [];
  const indices = [];
  grid.forEach((row, z) => {
    for (const { index: from, 0: run } of row.join('').matchAll(/\.+/g)) {
      const [first, to] = [positions.length / 3, from + run.length];
      positions.push(from, 0, z, from, 0, z + 1, to, 0, z + 1, to, 0, z);
      indices.push(first, first + 1, first + 2, first, first + 2, first + 3);
    }
  });
  // Its README advises tiles for a large map. Lengths other than `cs` and `ch` are in cells.
  const config = { cs: CELL, ch: CELL, tileSize: 128, walkableRadius: RADIUS / CELL, maxEdgeLen: 12 / CELL };
  const { success, navMesh, error } = generateTiledNavMesh(positions, indices, config);
  if (!success) throw new Error(`Recast made no navmesh: ${error}`);
  return navMesh;
}

export async function measure(settings) {
  const opened = await openDungeon({ ...settings, threads: 0 });
  await init();
  return measureCrowd(opened, buildNavMesh(opened.rows, opened.players), ([x, , z]) => ({ x, y: 0, z }), settings);
}

/** `onMesh` turns one of our places into one of the navmesh's. */
export async function measureCrowd({ world, bots, players }, navMesh, onMesh, { creatures, avoids, brief }) {
  // This world ticks only once, to place the creatures. Afterwards it finds the players' routes.
  await world.tick();
  const crowd = new Crowd(navMesh, { maxAgents: creatures, maxAgentRadius: RADIUS });
  const params = { radius: RADIUS, height: 2, maxSpeed: GHOUL.speedRun, ...(!avoids && { updateFlags: 0 }) };
  const packs = new Map(Array.from(players, ([key, player]) => [key, { player, agents: [], aim: null }]));
  for (const { at, source } of world.creatures()) packs.get(source).agents.push(crowd.addAgent(onMesh(at), params));

  let searches = 0;
  function tick() {
    for (const pack of packs.values()) {
      const { aim, player, agents } = pack;
      if (aim && Math.hypot(aim.x - player.at[0], aim.z - player.at[2]) <= REPLAN_DISTANCE) continue;
      pack.aim = onMesh(player.at);
      for (const agent of agents) if (agent.requestMoveTarget(pack.aim)) searches++;
    }
    crowd.update(TICK_SECONDS);
  }

  const { warmUp, ticks } = ticksOf(brief);
  for (let i = 0; i < warmUp; i++) {
    await bots.think([]);
    tick();
  }
  searches = 0;
  const agents = crowd.getAgents();
  let moved = 0;
  const times = await timeCalls(ticks, tick, () => {
    moved += agents.map((agent) => agent.velocity()).filter(({ x, z }) => Math.hypot(x, z) > 0.01).length;
    return bots.think([]);
  });
  const close = [...packs.values()].flatMap((pack) =>
    pack.agents.map((agent) => agent.position()).filter(({ x, z }) => isClose(x, z, pack.player)),
  );
  await world.close();
  return {
    ...times,
    creatures: agents.length,
    threads: 0,
    moving: moved / ticks / agents.length,
    inCombat: agents.filter(({ raw }) => raw.targetState > 1).length / agents.length,
    close: close.length / agents.length,
    searches,
  };
}
