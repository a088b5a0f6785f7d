/** Records are saved as they lie in memory, beside a list of their fields, so that saving is little more than a copy. */
import { Point } from '../../../shared/base/geometry.ts';
import { LegList } from '../../../shared/motion/leg-list.ts';
import { Leg } from '../../../shared/motion/leg.ts';
import { playerTarget, targetRow } from '../../../shared/tables/creatures/codes.ts';
import { SAME_CLAIM } from '../../../shared/tables/creatures/creatures.ts';
import { type Creature, FIELDS, RECORD_WORDS } from '../../../shared/tables/creatures/record.ts';
import { State } from '../../../shared/tables/creatures/states.ts';
import { storedName } from '../../../shared/tables/stored-names.ts';
import { templateKey } from '../../content/compile/variants.ts';
import { type Column, onlyPart, type Part, type PartReader } from '../../files/snapshot-parts.ts';
import type { Sim } from '../../state/sim.ts';
import { restoreClaim } from '../../systems/creatures/crowds.ts';
import { extrasLength } from '../../systems/creatures/extras.ts';
import { noteStatus, templateOf } from '../../systems/creatures/states.ts';
import { joinAttackers } from '../../systems/creatures/targets.ts';
import type { CreatureCopy } from './creature-copy.ts';
import { FORMAT_ONE_FIELDS, formatOneLegs, resumeFormatOne } from './format-one.ts';
import type { Head } from './head.ts';
import type { Restored } from './sources.ts';

interface SavedField {
  name: string;
  type: keyof typeof VIEWS;
  index: number;
}

interface Layout {
  recordWords: number;
  fields: SavedField[];
}

/** What the numbers that were saved now stand for. */
export interface Renumbering {
  head: Head;
  playerRows: number[];
  sources: Restored[];
}

const LAYOUT: Layout = {
  recordWords: RECORD_WORDS,
  fields: FIELDS.map(({ name, type, index }) => ({ name: storedName(name), type, index })),
};
const VIEWS = { f64: Float64Array, f32: Float32Array, i32: Int32Array, i16: Int16Array, u8: Uint8Array };

export function saveCreatures(sim: Sim, copy: CreatureCopy): Iterable<Part>[] {
  const extras = sim.state.creatures.extras.values.slice(0, sim.extraRows.end);
  function* slices(): Generator<Part> {
    for (const columns of copy.read()) yield { name: 'creatures', data: null, columns };
  }
  return [[{ name: 'records', data: LAYOUT, columns: { extras } }], slices()];
}

export function restoreCreatures(sim: Sim, read: PartReader, renumbering: Renumbering): void {
  const { data: layout, columns: whole } = onlyPart<Layout>(read, 'records');
  const templates = renumbering.head.templates.map((template) => sim.catalogue.templates.find(templateKey(template)));
  sim.state.creatures.motion.advanceTo(sim.tick - 1);
  const { creatures } = sim.state;
  const flockMembers: number[] = [];
  const attackers: { id: number; rank: number }[] = [];
  for (const { columns } of read('creatures')) {
    const records = new SavedRecords(layout, columns.records as Int32Array);
    const legAt = columns.legs ? savedLegs(columns.legs as Int32Array) : formatOneLegs(sim, columns);
    for (let i = 0; i < columns.state.length; i++) {
      const leg = legAt(i);
      const creature = sim.regions.add(records.id(i), leg.midpoint(new Point()));
      const { slot } = creature;
      records.copy(i, creature);
      creatures.motion.startLeg(slot, leg, SAME_CLAIM);
      for (const { name, values, width, mark } of creatures.columns) {
        if (mark !== 'derived' && width === 1) values[slot] = columns[name]?.[i] ?? 0;
      }
      if (!columns.legs) resumeFormatOne(sim, creature);
      creatures.hot.template[slot] = templates[columns.template[i]];
      sim.counts.byState[creatures.hot.state[slot]]++;
      renumber(sim, creature, renumbering);
      restoreExtras(sim, creature, whole.extras);
      restoreClaim(sim, slot);
      if (creature.target !== 0) attackers.push({ id: creature.id, rank: creature.attackRank });
      noteStatus(sim, creature);
      if (creature.leader !== 0) flockMembers.push(creature.id);
    }
  }
  for (const { id } of attackers.sort((a, b) => a.rank - b.rank || a.id - b.id))
    joinAttackers(sim, creatures.byId(id)!);
  for (const { members } of sim.sources.all()) members.sort((a, b) => a - b);
  for (const id of flockMembers.sort((a, b) => a - b)) {
    const creature = creatures.byId(id)!;
    sim.flocks.join(creature, creature.leader);
  }
}

function savedLegs(words: Int32Array): (i: number) => Leg {
  const legs = new LegList(words);
  const leg = new Leg();
  return (i) => legs.read(i, leg);
}

/** A player who had left is given row 0. The `life` or `serial` kept beside it matches nobody's. */
function renumber(sim: Sim, creature: Creature, { head, playerRows, sources }: Renumbering): void {
  if (creature.target < 0) creature.target = playerTarget(playerRows[targetRow(creature.target)] ?? 0);
  if (creature.linkedPlayer !== 0) creature.linkedPlayer = (playerRows[creature.linkedPlayer - 1] ?? 0) + 1;
  if (creature.worldRule !== 0)
    creature.worldRule = sim.catalogue.world.of(head.rules.world[creature.worldRule - 1]) + 1;
  if (creature.source === 0) return;
  const { source, routeShift } = sources[creature.source];
  if (creature.waypoint !== 0) creature.waypoint += routeShift;
  sim.sources.addMember(source, creature);
  if (sim.state.creatures.hot.state[creature.slot] === State.dead) sim.sources.countLiving(source, -1);
}

function restoreExtras(sim: Sim, creature: Creature, saved: Column): void {
  const length = extrasLength(templateOf(sim, creature));
  if (length === 0) return;
  const values = saved.subarray(creature.extras, creature.extras + length);
  creature.extras = sim.extraRows.take(length);
  sim.state.creatures.extras.values.set(values, creature.extras);
}

/** Records in the layout of the release that saved them. A field that it lacked starts as 0. */
class SavedRecords {
  private readonly words: Int32Array;
  private readonly readers: Map<string, (i: number) => number>;
  private readonly isCurrent: boolean;

  constructor(layout: Layout, words: Int32Array) {
    this.words = words;
    this.isCurrent = JSON.stringify(layout) === JSON.stringify(LAYOUT);
    this.readers = new Map(
      layout.fields.map(({ name, type, index }) => {
        const view = new VIEWS[type](words.buffer as ArrayBuffer);
        const stride = (layout.recordWords * 4) / view.BYTES_PER_ELEMENT;
        return [FORMAT_ONE_FIELDS[name] ?? name, (i: number) => view[i * stride + index]];
      }),
    );
  }

  id(i: number): number {
    return this.readers.get('id')!(i);
  }

  copy(i: number, creature: Creature): void {
    if (this.isCurrent)
      creature.views.i32.set(this.words.subarray(i * RECORD_WORDS, (i + 1) * RECORD_WORDS), creature.at32);
    else for (const { name } of FIELDS) creature[name] = this.readers.get(storedName(name))?.(i) ?? 0;
  }
}
