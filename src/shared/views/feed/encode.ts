/** Creatures and events as the feed's records. */
import { Point } from '../../base/geometry.ts';
import type { ReadableWorld } from '../../jobs/shared-state.ts';
import { Leg } from '../../motion/leg.ts';
import { Change, targetRow } from '../../tables/creatures/codes.ts';
import { EffectList, effectRowOf } from '../../tables/creatures/effect-lists.ts';
import { healthOf } from '../../tables/creatures/health.ts';
import type { Creature } from '../../tables/creatures/record.ts';
import { isAttackable, STATE_NAMES } from '../../tables/creatures/states.ts';
import {
  BLOCK_PARTS,
  FEED_EVENTS,
  FEED_MAGIC,
  FEED_STATES,
  FEED_VERSION,
  type FeedEventType,
  HAS_EFFECTS,
  Holds,
  RecordTag,
  TICK_PARTS,
} from '../../wire/format.ts';
import { type ByteWriter, MAX_NUMBER_BYTES } from '../../wire/writer.ts';

const STATE_CODES = STATE_NAMES.map((name) => (FEED_STATES as readonly string[]).indexOf(name));
const EVENTS = new Map(
  Object.entries(FEED_EVENTS).map(([type, fields], i) => [
    type,
    { tag: RecordTag.firstEvent + i, fields: Object.entries(fields) },
  ]),
);

export const WHOLE_CREATURE = Change.leg | Change.status | Change.template;

const leg = new Leg();
const from = new Point();
const to = new Point();

export function writeHeader(out: ByteWriter, { content, state }: ReadableWorld, previousTick: number | null): void {
  const { tick } = state.creatures.motion;
  out.expect(2 + 3 * MAX_NUMBER_BYTES);
  out.byte(FEED_MAGIC);
  out.byte(FEED_VERSION);
  out.number(tick);
  out.number(previousTick === null ? 0 : tick - previousTick);
  if (previousTick !== null) return;
  out.view.setFloat64(out.end, content.tickRate, true);
  out.end += 8;
}

export function writeEnd(out: ByteWriter): void {
  out.expect(1);
  out.byte(RecordTag.end);
}

/** The parts of a creature that these `Change` bits name. */
export function writeCreature(out: ByteWriter, scene: ReadableWorld, creature: Creature, changes: number): void {
  out.expect(16 * MAX_NUMBER_BYTES);
  const tagAt = out.end++;
  let tag: number = RecordTag.creature;
  out.number(creature.id);
  if ((changes & Change.leg) !== 0) tag |= writeLeg(out, scene, creature.slot);
  if ((changes & Change.teleported) !== 0) tag |= Holds.teleport;
  if ((changes & (Change.status | Change.template)) !== 0) tag |= writeStatus(out, scene, creature, changes);
  out.bytes[tagAt] = tag;
}

function writeLeg(out: ByteWriter, { state }: ReadableWorld, slot: number): number {
  const { motion } = state.creatures;
  motion.legOf(slot, leg);
  const isMoving = leg.ticks > 0 && leg.endTick >= motion.tick;
  leg.positionAfter(isMoving ? 0 : leg.ticks, from);
  const x = Math.floor(from.x * BLOCK_PARTS + 0.5) | 0;
  const y = Math.floor(from.y * BLOCK_PARTS + 0.5) | 0;
  const z = Math.floor(from.z * BLOCK_PARTS + 0.5) | 0;
  out.signed(x);
  out.signed(y);
  out.signed(z);
  out.byte(leg.yaw);
  out.byte(leg.yaw >> 8);
  if (!isMoving) return Holds.leg;
  leg.positionAfter(leg.ticks, to);
  out.byte(motion.tick - leg.startTick);
  // A leg that arrives ends on a short step.
  out.number(Math.ceil(Math.min(leg.ticks, 1 / leg.rate) * TICK_PARTS - 0.5) | 0);
  out.signed((Math.floor(to.x * BLOCK_PARTS + 0.5) | 0) - x);
  out.signed((Math.floor(to.y * BLOCK_PARTS + 0.5) | 0) - y);
  out.signed((Math.floor(to.z * BLOCK_PARTS + 0.5) | 0) - z);
  if (leg.firstStep === 0) return Holds.leg | Holds.movement;
  out.byte(leg.firstStep);
  out.byte(leg.secondStep);
  out.signed((Math.floor(leg.midY * BLOCK_PARTS + 0.5) | 0) - y);
  return Holds.leg | Holds.movement | Holds.steps;
}

function writeStatus(out: ByteWriter, scene: ReadableWorld, creature: Creature, changes: number): number {
  const { hot } = scene.state.creatures;
  const template = scene.content.templates[hot.template[creature.slot]];
  let holds: number = Holds.status;
  const effects = effectRowOf(scene.state.creatures, creature.slot);
  out.byte(STATE_CODES[hot.state[creature.slot]] | (effects === 0 ? 0 : HAS_EFFECTS));
  out.number(healthOf(scene, creature));
  writeTarget(out, scene, creature);
  if (creature.casting !== 0) {
    holds |= Holds.cast;
    out.value(template.spells[creature.casting - 1].id);
    out.number(creature.castEndsTick);
  }
  if (effects !== 0) writeEffects(out, scene.state.creatures.effectLists.units, effects);
  if ((changes & Change.template) === 0) return holds;
  out.value(template.name);
  out.number(template.health);
  return holds | Holds.template;
}

/** Their number, and each name as `value` would write it. */
function writeEffects(out: ByteWriter, units: Int32Array, row: number): void {
  const end = row + units[row + EffectList.length];
  out.expect((end - row) * 3);
  out.number(units[row + EffectList.count]);
  for (let at = row + EffectList.names; at < end;) {
    const length = units[at++];
    out.number(length * 2 + 1);
    for (let i = 0; i < length; i++) out.number(units[at++]);
  }
}

/** As `world.creature` gives it. */
function writeTarget(out: ByteWriter, { state: { creatures, players } }: ReadableWorld, creature: Creature): void {
  const { target } = creature;
  if (target >= 0) {
    const slot = target === 0 ? -1 : creatures.slotById.get(target);
    return out.value(slot >= 0 && isAttackable(creatures.hot.state[slot]) ? target : null);
  }
  const { life, keyAt, keyLength } = players.table;
  const row = targetRow(target);
  if (life[row] === creature.targetLife) out.units(players.keys.units, keyAt[row], keyLength[row]);
  else out.value(null);
}

export const isFeedEvent = (type: string): type is FeedEventType => EVENTS.has(type);

export function writeEvent(out: ByteWriter, event: { type: FeedEventType; seq: number }): void {
  const { tag, fields } = EVENTS.get(event.type)!;
  out.expect(16 * MAX_NUMBER_BYTES);
  out.byte(tag);
  out.number(event.seq);
  for (const [name, kind] of fields) {
    const value = (event as Record<string, unknown>)[name];
    if (kind === 'number') out.number(value as number);
    else if (kind === 'length') writeLength(out, value as number);
    else if (kind === 'place') for (const part of value as number[]) writeLength(out, part);
    else if (kind === 'items') writeItems(out, value as { item: string; count: number }[]);
    else out.value((value ?? null) as string | number | null);
  }
}

function writeLength(out: ByteWriter, blocks: number): void {
  out.signed(Math.round(blocks * BLOCK_PARTS) | 0);
}

function writeItems(out: ByteWriter, items: { item: string; count: number }[]): void {
  out.number(items.length);
  for (const { item, count } of items) {
    out.value(item);
    out.number(count);
  }
}
