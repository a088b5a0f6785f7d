/**
 * Yuka doing the roaming, detection and chasing of `plains`, on the same land and with the same players. A creature is
 * a `Vehicle` with a `StateMachine` and a `SeekBehavior`, in an `EntityManager`.
 *
 * It is given its best case. Only players are in the `CellSpacePartitioning`, wolves query it once a second, and a
 * creature that stands still skips its steering. A query tests every cell, so cells are sized to balance that against
 * the players in each.
 *
 * It does less: creatures walk through obstacles, and there are no paths, sight lines, threat lists, spawn rules,
 * experience or input checks. It does more: steering has inertia, and a heading is a quaternion.
 */
import {
  CellSpacePartitioning,
  EntityManager,
  GameEntity,
  SeekBehavior,
  State,
  StateMachine,
  Vector3,
  Vehicle,
} from 'yuka';
import { groundNear, heightAt } from '../land.js';
import { timeCalls } from '../measure.js';
import { noise } from '../random.js';
import { createWalkers } from '../walkers.js';

const TICK_RATE = 20;
// The default template's figures, in blocks and ticks.
const [WALK, RUN, ROAM_RADIUS, DETECTION_RANGE, ATTACK_RANGE, LEASH] = [2, 5, 8, 10, 1.5, 40];
const [ATTACK_TICKS, RESPAWN_TICKS] = [45, 300];

const nearby = [];

class Rest extends State {
  enter(me) {
    me.stop();
    me.dueTick = me.game.tick + (2 + 4 * me.random()) * TICK_RATE;
  }
  execute(me) {
    if (!me.notices() && me.game.tick >= me.dueTick) me.brain.changeTo('roam');
  }
}

class Roam extends State {
  enter(me) {
    const [angle, distance] = [me.random() * 2 * Math.PI, Math.sqrt(me.random()) * ROAM_RADIUS];
    me.headFor(me.home.x + Math.cos(angle) * distance, me.home.z + Math.sin(angle) * distance, WALK);
  }
  execute(me) {
    if (!me.notices() && me.hasArrived()) me.brain.changeTo('rest');
  }
}

class Chase extends State {
  execute(me) {
    const { game, prey, position } = me;
    if (position.squaredDistanceTo(me.home) > LEASH ** 2) return me.brain.changeTo('return');
    if (position.squaredDistanceTo(prey.position) > ATTACK_RANGE ** 2)
      return me.headFor(prey.position.x, prey.position.z, RUN);
    me.stop();
    if (game.tick < me.attackTick) return;
    me.attackTick = game.tick + ATTACK_TICKS;
    game.events.push({ type: 'attack', creature: me.id, target: prey.name });
  }
}

class Return extends State {
  enter(me) {
    me.headFor(me.home.x, me.home.z, RUN);
  }
  execute(me) {
    if (me.hasArrived()) me.brain.changeTo('rest');
  }
}

class Dead extends State {
  enter(me) {
    me.stop();
    me.dueTick = me.game.tick + RESPAWN_TICKS;
    me.game.events.push({ type: 'killed', creature: me.id });
  }
  execute(me) {
    if (me.game.tick < me.dueTick) return;
    me.position.copy(me.home);
    me.game.events.push({ type: 'spawned', creature: me.id });
    me.brain.changeTo('rest');
  }
}

const STATES = { rest: new Rest(), roam: new Roam(), chase: new Chase(), return: new Return(), dead: new Dead() };

class Creature extends Vehicle {
  constructor(game, id, home) {
    super();
    this.game = game;
    this.id = id;
    this.isWolf = id % 2 === 0;
    this.home = home;
    this.position.copy(home);
    this.prey = null;
    this.dueTick = this.attackTick = this.draws = 0;
    // Light enough to reach its speed in a few ticks, as ours do at once.
    this.mass = 0.1;
    this.seek = new SeekBehavior();
    this.steering.add(this.seek);
    this.brain = new StateMachine(this);
    for (const [name, state] of Object.entries(STATES)) this.brain.add(name, state);
    this.brain.changeTo('rest');
  }

  update(delta) {
    this.brain.update();
    if (!this.seek.active) return this;
    this.seek.target.y = this.position.y;
    super.update(delta);
    this.position.y = this.game.floorAt(this.position);
    return this;
  }

  random() {
    return noise(this.id, this.draws++, 40);
  }

  stop() {
    this.seek.active = false;
    this.velocity.set(0, 0, 0);
  }

  headFor(x, z, speed) {
    this.seek.active = true;
    this.seek.target.set(x, this.position.y, z);
    this.maxSpeed = speed;
  }

  hasArrived() {
    return this.position.squaredDistanceTo(this.seek.target) < 0.3 ** 2;
  }

  notices() {
    if (!this.isWolf || (this.game.tick + (this.id >> 1)) % TICK_RATE !== 0) return false;
    let least = DETECTION_RANGE ** 2;
    this.prey = null;
    for (const player of this.game.index.query(this.position, DETECTION_RANGE, nearby)) {
      const squared = this.position.squaredDistanceTo(player.position);
      if (squared > least) continue;
      least = squared;
      this.prey = player;
    }
    if (this.prey) this.brain.changeTo('chase');
    return this.prey !== null;
  }
}

/** Has those methods of a world that the players use. Yuka's index is centred on the origin, and so is this land. */
class Game {
  tick = 0;
  events = [];
  creatures = new EntityManager();
  players = new EntityManager();
  byKey = new Map();

  constructor(count, width) {
    this.width = width;
    this.half = width / 2;
    this.floors = Int8Array.from({ length: width * width }, (_, i) => heightAt(i % width, Math.floor(i / width)));
    const cells = Math.ceil((count / 100) ** 0.25);
    this.index = this.players.spatialIndex = new CellSpacePartitioning(width, 256, width, cells, 1, cells);
    // In order across the land, as spawn points would make them.
    const rows = Math.ceil(Math.sqrt(count));
    for (let i = 0; i < count; i++) {
      const [x, y, z] = groundNear(noise(i, 41) * (width - 8), (i / count + noise(i, 42) / rows) * (width - 8));
      this.creatures.add(new Creature(this, i + 1, new Vector3(x - this.half, y, z - this.half)));
    }
  }

  floorAt({ x, z }) {
    const { width, half, floors } = this;
    return floors[
      Math.min(Math.max(z + half, 0) | 0, width - 1) * width + Math.min(Math.max(x + half, 0) | 0, width - 1)
    ];
  }

  send(input) {
    if (input.type === 'hit') return this.creatures.entities[input.creature - 1].brain.changeTo('dead');
    const player = new GameEntity();
    player.name = input.player;
    this.byKey.set(input.player, player);
    return this.players.add(player);
  }

  movePlayer(key, x, y, z) {
    this.byKey.get(key).position.set(x - this.half, y, z - this.half);
  }

  creature(id) {
    const brain = this.creatures.entities[id - 1]?.brain;
    return brain && { id, state: brain.in('dead') ? 'dead' : brain.in('return') ? 'returning' : 'idle' };
  }

  creaturesNear([x, y, z], radius) {
    const at = new Vector3(x - this.half, y, z - this.half);
    const near = this.creatures.entities.filter(({ position }) => position.squaredDistanceTo(at) <= radius ** 2);
    return near.map(({ id }) => this.creature(id));
  }

  update() {
    this.tick++;
    this.players.update(1 / TICK_RATE);
    this.creatures.update(1 / TICK_RATE);
  }
}

export async function measure({ creatures, brief }) {
  const width = Math.ceil(Math.sqrt(creatures * 32) / 32) * 32;
  const game = new Game(creatures, width);
  const bots = createWalkers(game, { count: Math.ceil(creatures / 100), width, hitTicks: 200, damage: 100 });
  let counts = {};
  const tick = () => {
    game.events = [];
    bots.send();
    game.update();
    for (const { type } of game.events) counts[type] = (counts[type] ?? 0) + 1;
  };
  for (let i = 0; i < (brief ? 20 : 500); i++) {
    bots.think(game.events);
    tick();
  }
  counts = {};
  const watched = game.creatures.entities.filter(({ id }) => noise(id, 43) * creatures < 2000);
  const ticks = brief ? 20 : 600;
  let [moving, inCombat] = [0, 0];
  const times = await timeCalls(ticks, tick, () => {
    moving += watched.filter(({ seek }) => seek.active).length / watched.length / ticks;
    inCombat += watched.filter(({ brain }) => brain.in('chase')).length / watched.length / ticks;
    bots.think(game.events);
  });
  const { attack: attacks = 0, killed: kills = 0, spawned: spawns = 0 } = counts;
  const memoryMb = Math.round(process.memoryUsage.rss() / 2 ** 20);
  return { ...times, creatures, threads: 0, memoryMb, moving, inCombat, attacks, kills, spawns };
}
