/** The hash is a sum over things, so their order is not in it; and of what rows and slots name, not of their numbers. */
import { byCodeUnit } from '../../shared/base/order.ts';
import { type Creature, FIELDS, readField } from '../../shared/tables/creatures/record.ts';
import { PLAYER_MOTION } from '../../shared/tables/players.ts';
import { storedName } from '../../shared/tables/stored-names.ts';
import { targetOf } from '../state/actors.ts';
import { Digest } from '../state/digest.ts';
import type { Sim } from '../state/sim.ts';
import type { Source } from '../state/sources.ts';
import { extrasLength } from '../systems/creatures/extras.ts';
import { Due } from '../systems/creatures/removal.ts';
import { templateOf } from '../systems/creatures/states.ts';
import { publishedJson } from '../tick/intake/world.ts';

const MEANINGFUL = FIELDS.filter((field) => field.meaningful).sort((a, b) =>
  byCodeUnit(storedName(a.name), storedName(b.name)),
);
const contentDigests = new WeakMap<object, Digest>();

export function hashOf(sim: Sim): string {
  const sum = new Digest();
  const part = new Digest();
  const add = (digest: Digest): void => sum.addAndReset(digest);
  const whole = [sim.moment, sim.clock.setting, sim.nextId, publishedJson(sim.published), sim.director?.save()];
  add(part.digest(contentDigest(sim)).data(whole));
  for (const stopped of sim.stoppedScripts.list()) add(part.text('stopped').text(stopped));
  const templates = sim.content.templates.map((template) => new Digest().data(template));
  const creature = sim.state.creatures.at(0);
  for (const slot of sim.regions.slots()) add(hashCreature(sim, creature.select(slot), templates, part));
  const { mesh } = sim.state.shape;
  if (mesh) add(part.text(mesh.baked.digest).text(mesh.open.join('')));
  for (const chunk of sim.terrain.chunks.values()) add(part.digest(sim.terrain.digestOf(chunk)));
  for (const { row, serial: _serial, ...player } of sim.roster.byKey.values()) {
    const { table } = sim.roster;
    add(part.data([player, PLAYER_MOTION.map((name) => table[name][row])]));
  }
  for (const departed of sim.roster.departed) add(part.text('departed').data(departed));
  for (const wait of sim.sources.beaconWaits.list(sim.tick)) add(part.text('wait').data(wait));
  for (const source of sim.sources.all()) {
    if (source.kind !== 'world' && source.kind !== 'host') add(part.text(source.label).data(sourceState(sim, source)));
  }
  for (const { due, id, kind, point } of sim.timers.list()) {
    const isLive = point ? point.number !== 0 && kind !== Due.retry : sim.state.creatures.slotById.get(id) >= 0;
    if (isLive)
      add(
        part
          .number(due)
          .number(id)
          .text(point?.name ?? ''),
      );
  }
  return sum.toString();
}

/** Options that decide what happens. Threads and region size do not. */
export function contentDigest({ loaded, content }: Sim): Digest {
  const { seed, tickRate, clock, levels, credit, sleepDistance, worldSpawns, autoBeacons, limits, director } =
    loaded.options;
  if (!contentDigests.has(content)) {
    const templates = content.templates
      .filter(({ name, overrides }) => overrides === undefined && content.templateByName.has(name))
      .sort((a, b) => byCodeUnit(a.name, b.name));
    const conditions = director?.conditions.map(({ name }) => name);
    const settings = [
      String(seed),
      tickRate,
      clock.daySeconds,
      clock.frozen,
      levels,
      credit,
      sleepDistance,
      worldSpawns,
      autoBeacons,
    ];
    // Spells too, since a variant may name one that no template does.
    const { lootTables, spawnPools, spells } = loaded.options;
    const named = [lootTables, spawnPools, spells].map((all) =>
      Object.entries(all).sort(([a], [b]) => byCodeUnit(a, b)),
    );
    const bounds = { ...limits, scriptTimeoutMs: 0, jobTimeoutMs: 0 };
    contentDigests.set(
      content,
      new Digest().data([
        settings,
        named,
        bounds,
        director?.rules,
        conditions,
        templates,
        content.effects,
        loaded.spawnRules,
      ]),
    );
  }
  return contentDigests.get(content)!;
}

function hashCreature(sim: Sim, creature: Creature, templates: Digest[], digest: Digest): Digest {
  const { columns, hot, extras } = sim.state.creatures;
  const { slot } = creature;
  for (const { name, values, width, mark } of columns) {
    if (mark !== 'derived' && name !== 'template')
      for (let i = 0; i < width; i++) digest.number(values[slot * width + i]);
  }
  for (const field of MEANINGFUL) digest.number(readField(creature, field));
  digest.digest(templates[hot.template[slot]]).text(sim.sources.of(creature)?.label ?? '');
  for (let i = 0; i < extrasLength(templateOf(sim, creature)); i++) digest.number(extras.values[creature.extras + i]);
  digest.number(creature.waypoint === 0 ? -1 : sim.state.sources.waypoints.ordinal[creature.waypoint - 1]);
  if (creature.target !== 0) digest.data(targetOf(sim, creature));
  if (creature.worldRule !== 0) digest.text(sim.catalogue.world.names[creature.worldRule - 1]);
  for (const [, table] of sim.sideTables) table.hash(digest, creature, sim);
  return digest;
}

function sourceState({ state, catalogue }: Sim, source: Exclude<Source, { kind: 'world' | 'host' }>): unknown {
  if (source.kind === 'point') return [source.options, source.missing, source.retryTick, source.retryTicks];
  const { markers, beacons, suppressors } = state.sources;
  const [{ table }, rules] =
    source.kind === 'marker'
      ? [markers, catalogue.markers]
      : source.kind === 'beacon'
        ? [beacons, catalogue.beacons]
        : [suppressors, catalogue.suppression];
  const { header: _header, rows: _rows, rule, ...columns } = table;
  const values = Object.values(columns).map((column) => column[source.row]);
  return [source.kind, rules.names[rule[source.row] - 1], values, source.kind === 'marker' && source.respawnTicks];
}
