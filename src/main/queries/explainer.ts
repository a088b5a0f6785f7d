/** Takes one rule through the gates that workers run. */
import { Script } from 'node:vm';
import { distanceSquared, type Located, rowPoint } from '../../shared/base/geometry.ts';
import { LIMITS } from '../../shared/base/limits.ts';
import { byCodeUnit } from '../../shared/base/order.ts';
import type {
  CompiledBeaconRule,
  CompiledMarkerRule,
  CompiledWorldRule,
  SpawnEntry,
} from '../../shared/content/compiled.ts';
import { needsPlayer } from '../../shared/content/radii.ts';
import type { SpawnCondition } from '../../shared/scripting/script-api.ts';
import { describeThrow } from '../../shared/scripting/thrown.ts';
import { askCondition } from '../../shared/spawning/conditions.ts';
import * as gates from '../../shared/spawning/gates.ts';
import type { Gate, GateContext, Spawner, Spot } from '../../shared/spawning/gates.ts';
import { type Admits, beaconAdmits, markerAdmits, spotsAround, worldAdmits } from '../../shared/spawning/room.ts';
import type { Sim } from '../state/sim.ts';
import { roomForCreatures } from '../systems/creatures/birth.ts';
import { excluded, MARKER_RANGE, noFloor, noMarker, noPlayer, tooNear } from './place-reasons.ts';
import { because, entryReason, habitatReason, type Reason, round, seconds } from './reasons.ts';

const ASK = new Script('ask()');

/** What stops a rule, or a note on when it will spawn. */
type Verdict = Reason | string;

/** No wait runs for a source that is not there, so its absence is the reason to give. */
const AGELESS = { ageTicks: Infinity };

/** It reports on the place before the players and the timers, since the place is what a designer has to change. */
export class Explainer {
  private readonly sim: Sim;
  private readonly at: Located;
  private readonly world: GateContext;
  /** Why a condition gave no answer when it was last asked. */
  private readonly failures = new Map<string, string>();

  constructor(sim: Sim, at: Located) {
    const { state, content, moment, terrain, loaded } = sim;
    this.sim = sim;
    this.at = at;
    const timeout = Math.ceil(loaded.options.limits.scriptTimeoutMs);
    const timed = { ask: (): boolean => false };
    const timedOut = new Set<string>();
    const conditionAllows = (name: string, spot: Spot): boolean => {
      const fail = (why: string): false => {
        this.failures.set(name, why);
        return false;
      };
      if (sim.stoppedScripts.has('condition', name)) return fail('is stopped until a reload');
      if (timedOut.has(name)) return false;
      this.failures.delete(name);
      const condition = loaded.code.exports[loaded.code.indexOf('condition', name)].value as SpawnCondition;
      try {
        // This is the main thread, where only `vm` can end a loop.
        timed.ask = () => askCondition(sim, terrain.names.list, condition, spot);
        return ASK.runInNewContext(timed, { timeout }) as boolean;
      } catch (thrown) {
        if ((thrown as { code?: unknown } | null)?.code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT')
          return fail(`threw: ${describeThrow(thrown).message}`);
        timedOut.add(name);
        return fail('did not return within limits.scriptTimeoutMs');
      }
    };
    this.world = { state, content, moment, conditionAllows };
  }

  worldRule(rule: CompiledWorldRule): Verdict {
    const { sim, world } = this;
    const spot = this.spot();
    if (!spot) return noFloor(sim, this.at);
    const stop =
      this.ruleReason(gates.worldRuleGate(world, rule, spot), rule, spot) ??
      this.entriesReason(rule.entries, spot, gates.worldSpawner(sim));
    if (stop) return stop;
    const { minPlayerDistance, nearPlayers, intervalTicks } = sim.content.worldSpawns;
    const gate = gates.worldSpotGate(sim, spot);
    if (gate === 'playerRange') return noPlayer(sim, spot, nearPlayers!.distance, 'nearPlayers.distance');
    if (gate === 'playerDistance') return tooNear(sim, spot, minPlayerDistance, 'minPlayerDistance');
    if (gate)
      return because(
        gate,
        `Every player in range has ${nearPlayers!.cap} creatures, which is nearPlayers.cap`,
        nearPlayers!.cap,
        nearPlayers!.cap,
      );
    const { living, quota } = sim.state.chunks;
    const row = sim.state.navigation.chunkOf(spot);
    if (living[row] < quota[row]) {
      const admits = worldAdmits(world, rule, gates.worldSpawner(sim));
      return (
        this.noRoom(rule.entries, spot, admits) ?? `Can spawn; the chunk tries every ${seconds(sim, intervalTicks)}`
      );
    }
    return because(
      'cap',
      `The chunk has ${living[row]} creatures of its own, perChunk gives it ${quota[row]}`,
      living[row],
      quota[row],
    );
  }

  /** Of several beacons that reach the spot, any that can spawn will do; otherwise the nearest gives the reason. */
  beacon(rule: CompiledBeaconRule): Verdict {
    const spot = this.spot();
    if (!spot) return noFloor(this.sim, this.at);
    const rows = this.nearby('beacons', rule.index, rule.spawnRadius, (at) => gates.withinBeacon(rule, at, spot));
    const verdicts = (rows.length > 0 ? rows : [-1]).map((row) => this.oneBeacon(rule, row, spot));
    return verdicts.find((verdict) => typeof verdict === 'string') ?? verdicts[0];
  }

  /** `row` is -1 if no beacon reaches the spot. */
  private oneBeacon(rule: CompiledBeaconRule, row: number, spot: Spot): Verdict {
    const { sim, world } = this;
    const { table } = sim.state.sources.beacons;
    const spawner = gates.beaconSpawner(sim, rule, row);
    const gate = gates.beaconSpotGate(world, rule, spot);
    const centre = row < 0 ? spot : rowPoint(table, row);
    const stop =
      this.ruleReason(gate, rule, spot) ??
      this.entriesReason(rule.entries, spot, row < 0 ? { ...spawner, ...AGELESS } : spawner) ??
      (row < 0 ? this.noBeaconComing(rule, spot) : this.inactive(rule, row, centre)) ??
      this.entriesReason(rule.entries, spot, spawner);
    if (stop) return stop;
    if (gate) return tooNear(sim, spot, rule.minPlayerDistance, 'MinDistanceFromPlayer');
    const living = row < 0 ? 0 : table.living[row];
    const { maxSpawned } = rule;
    if (living >= maxSpawned) {
      return because('cap', `The beacon has ${living} creatures, MaxSpawnedNPCs is ${maxSpawned}`, living, maxSpawned);
    }
    if (rule.concurrentSpawns[1] === 0) return because('cap', 'ConcurrentSpawnsRange allows no draws', 0, 0);
    const when =
      row < 0
        ? 'Can spawn, once a beacon has appeared where a player stands in its environment, within SpawnRadius of here'
        : `Can spawn; the beacon's next round is in ${seconds(sim, Math.max(0, table.retryTick[row] - sim.tick))}`;
    return this.noRoom(rule.entries, spot, beaconAdmits(world, rule, centre, spawner), maxSpawned - living) ?? when;
  }

  private inactive(rule: CompiledBeaconRule, row: number, beacon: Located): Reason | null {
    const { sim } = this;
    const { players } = sim.state;
    const { beaconRadius, vacancyRadius } = rule;
    if (gates.isParked(sim, beacon)) return because('floor', "The beacon's own chunk is not loaded");
    if (!players.anyWithin(beacon, beaconRadius)) return noPlayer(sim, beacon, beaconRadius, 'BeaconRadius');
    if (players.anyWithin(beacon, vacancyRadius) || !gates.hasLapsed(sim, rule, row)) return null;
    return noPlayer(sim, beacon, vacancyRadius, 'the beacon is vacant, and SpawnRadius');
  }

  private noBeaconComing(rule: CompiledBeaconRule, spot: Spot): Reason | null {
    const { sim } = this;
    const { players } = sim.state;
    const { beaconRadius, spawnRadius, yRange } = rule;
    if (sim.options.autoBeacons && rule.environments.length > 0) {
      const player = players.nearest(spot, Math.max(beaconRadius, spawnRadius));
      if (player < 0) return noPlayer(sim, spot, beaconRadius, 'BeaconRadius');
      // A player who has a beacon already raises no other.
      if (gates.lackingBeacons(sim, [rule], rowPoint(players.table, player)).length > 0) return null;
    }
    const [row] = this.nearby('beacons', rule.index, LIMITS.radius, () => true);
    if (row === undefined) return because('unplaced', 'No beacon of this rule is placed near here', null, spawnRadius);
    const beacon = rowPoint(sim.state.sources.beacons.table, row);
    const [distance, rise] = [Math.sqrt(distanceSquared(beacon, spot)), spot.y - beacon.y];
    return distance > spawnRadius
      ? because(
          'unplaced',
          `The nearest beacon is ${round(distance)} blocks away, SpawnRadius is ${spawnRadius}`,
          distance,
          spawnRadius,
        )
      : because(
          'unplaced',
          `The height from the beacon is ${round(rise)}, YRange is ${yRange.join(' to ')}`,
          rise,
          yRange,
        );
  }

  marker(rule: CompiledMarkerRule): Verdict {
    const { sim } = this;
    const { markers } = sim.state.sources;
    const isMeant = (marker: Located): boolean =>
      distanceSquared({ ...marker, y: this.at.y }, this.at) <= MARKER_RANGE * MARKER_RANGE;
    const [row = -1] = this.nearby('markers', rule.index, MARKER_RANGE, isMeant);
    const at = row < 0 ? this.at : rowPoint(markers.table, row);
    const spot = gates.markerSpot(sim, rule, at);
    if (!spot) return noFloor(sim, at, rule.maxDropHeight);
    const spawner = { ...gates.markerSpawner(sim, rule, row), ...(row < 0 && AGELESS) };
    const stop = this.conditionReason(rule.conditions, spot) ?? this.entriesReason(rule.entries, spot, spawner);
    if (stop) return stop;
    if (row < 0) return noMarker(sim, this.at, this.nearby('markers', rule.index, LIMITS.radius, () => true).at(0));
    if (markers.table.living[row] > 0)
      return because('occupied', 'The marker already has a living creature', markers.table.living[row], 0);
    if (gates.exclusionGate(sim, rule, at, row)) return excluded(sim, rule, at, row);
    const cramped = this.noRoom(rule.entries, spot, markerAdmits(this.world, rule, spawner));
    if (cramped) return cramped;
    if (rule.manual) return because('manual', 'The marker has ManualTrigger, and waits for a trigger input');
    if (needsPlayer(rule) && !sim.state.players.anyWithin(at, rule.deactivationDistance))
      return noPlayer(sim, at, rule.deactivationDistance, 'DeactivationDistance');
    const left = markers.table.dueTimerTick[row] - sim.moment.timerTick;
    return left > 0
      ? because('timer', `The respawn timer has ${seconds(sim, left)} left`, left / sim.content.tickRate, 0)
      : 'Can spawn';
  }

  private spot(): Spot | null {
    const spot = this.sim.state.navigation.spotBelow(this.at);
    return spot && this.at.y < spot.y + spot.headroom ? spot : null;
  }

  /** The rows of a rule's beacons or markers that pass a test, nearest first. */
  private nearby(kind: 'beacons' | 'markers', rule: number, radius: number, test: (at: Located) => boolean): number[] {
    const { table, grid } = this.sim.state.sources[kind];
    const sources = this.sim.sources[kind];
    const distance = (row: number): number => distanceSquared(this.at, rowPoint(table, row));
    return Array.from(grid.around(this.at, radius))
      .filter((row) => table.rule[row] === rule + 1 && test(rowPoint(table, row)))
      .sort((a, b) => distance(a) - distance(b) || byCodeUnit(sources[a]!.label, sources[b]!.label));
  }

  /** Whether no entry that fits the spot has room for its smallest flock, or the world has room for nothing. */
  private noRoom(entries: readonly SpawnEntry[], spot: Spot, admits: Admits, cap = Infinity): Reason | null {
    const { sim } = this;
    let cramped: Reason | null = null;
    for (const entry of entries.filter((each) => admits(each, spot))) {
      const { minSize, weights } = entry.flock;
      const needed = Math.min(cap, minSize);
      const room = 1 + spotsAround(sim, entry, spot, Math.min(cap, minSize + weights.length - 1), admits).length;
      const { name } = sim.content.templates[entry.template];
      if (room < needed) {
        cramped ??= because('room', `There is room for ${room}, a flock of ${name} needs ${needed}`, room, needed);
      } else {
        cramped = null;
        break;
      }
    }
    if (cramped || roomForCreatures(sim) > 0) return cramped;
    const { creatures } = sim.options.limits;
    return because(
      'limit',
      `The world has ${creatures} creatures and corpses, which is limits.creatures`,
      creatures,
      creatures,
    );
  }

  private ruleReason(gate: Gate | null, rule: CompiledWorldRule | CompiledBeaconRule, spot: Spot): Reason | null {
    return gate === 'condition'
      ? this.conditionReason(rule.conditions, spot)
      : gate && habitatReason(this.sim, gate, rule, spot);
  }

  private conditionReason(conditions: readonly string[], spot: Spot): Reason | null {
    const name = gates.failingCondition(this.world, conditions, spot);
    if (name === undefined) return null;
    return because('condition', `The condition ${name} ${this.failures.get(name) ?? 'does not allow it'}`, false, name);
  }

  private entriesReason(entries: readonly SpawnEntry[], spot: Spot, spawner: Spawner): Reason | null {
    if (entries.length === 0) return because('weight', 'The rule has no NPCs');
    const closed = entries.map((entry) => gates.entryGate(this.sim, entry, spot, spawner));
    const gate = gates.furthestGate(closed);
    return gate && entryReason(this.sim, gate, entries[closed.indexOf(gate)], spot, spawner);
  }
}
