import { type Located, Point } from '../../shared/base/geometry.ts';
import type { SharedState } from '../../shared/jobs/shared-state.ts';
import { Leg } from '../../shared/motion/leg.ts';
import { Claim } from '../../shared/tables/creatures/claims.ts';
import type { Creatures } from '../../shared/tables/creatures/creatures.ts';
import { fileChanged } from '../../shared/tables/creatures/due.ts';
import { Nearby } from '../../shared/tables/creatures/nearby.ts';
import {
  EVERYWHERE,
  MAX_REGIONS,
  PAGE_BITS,
  PAGE_SLOTS,
  STRAY_MARGIN,
  WHEEL_WORDS,
} from '../../shared/tables/creatures/pages.ts';
import { type Creature, RECORD_WORDS } from '../../shared/tables/creatures/record.ts';
import { isPresent } from '../../shared/tables/creatures/states.ts';
import { RowAllocator } from './row-allocator.ts';

const FAR = 1 << 24;
const leg = new Leg();

export interface Box {
  minX: number;
  minZ: number;
  maxX: number;
  maxZ: number;
}

/**
 * Decides which slot each creature is stored in. A region's pages are kept full, so taking a creature out moves
 * another into its slot: `remove` and `updateRegion` make every cursor and slot number stale.
 */
export class Regions {
  readonly nearby: Nearby;
  private readonly state: SharedState;
  private readonly creatures: Creatures;
  private readonly pageRows: RowAllocator;
  private readonly regionOfPage: number[] = [];
  private readonly retagged = new Set<number>();

  constructor(state: SharedState) {
    this.state = state;
    this.creatures = state.creatures;
    this.pageRows = new RowAllocator(state.memory, state.pages.table);
    this.nearby = new Nearby(state.creatures, state.pages);
  }

  get pageCount(): number {
    return this.pageRows.end;
  }

  /** A blank record, in a slot that suits the place. */
  add(id: number, at: Located): Creature {
    const { creatures } = this;
    const slot = this.takeSlot(at);
    const { words } = creatures.records;
    for (let i = slot * RECORD_WORDS, end = i + RECORD_WORDS; i < end; i++) words[i] = 0;
    creatures.slotById.set(id, slot);
    for (const { values, width, mark } of creatures.columns) if (mark === 'derived') values[slot * width] = 0;
    this.state.views?.clear(slot);
    const creature = creatures.at(slot);
    creature.id = id;
    return creature;
  }

  remove(creature: Creature): void {
    this.creatures.slotById.delete(creature.id);
    this.creatures.claims.remove(creature.slot);
    this.creatures.hot.claim[creature.slot] = Claim.none;
    this.releaseSlot(creature.slot);
  }

  /** Moves a creature to the pages of the region that it is in, if it has strayed from its own. */
  updateRegion(creature: Creature): void {
    const { slot } = creature;
    const at = this.creatures.motion.legOf(slot, leg).midpoint(new Point());
    if (this.state.pages.holds(slot >> PAGE_BITS, Math.floor(at.x), Math.floor(at.z))) return;
    this.move(slot, this.takeSlot(at));
    this.releaseSlot(slot);
  }

  /** Makes sure that the next think looks at this slot. */
  wakePage(slot: number): void {
    this.state.pages.table.quiet[slot >> PAGE_BITS] = 0;
    fileChanged(this.state.pages, slot);
  }

  setTags(slot: number, tags: number): void {
    const column = this.creatures.hot.tags;
    if (column[slot] === tags) return;
    column[slot] = tags;
    this.retagged.add(slot >> PAGE_BITS);
    this.state.pages.table.tags[slot >> PAGE_BITS] |= tags;
    this.state.pages.tagsInUse |= tags;
  }

  /** Takes from pages the tags that their creatures have lost. Until then they only cost searches some time. */
  tidyTags(): void {
    if (this.retagged.size === 0) return;
    const { pages } = this.state;
    const { tags, count } = pages.table;
    const column = this.creatures.hot.tags;
    for (const page of this.retagged) {
      tags[page] = 0;
      for (let slot = page << PAGE_BITS, end = slot + count[page]; slot < end; slot++) tags[page] |= column[slot];
    }
    this.retagged.clear();
    pages.tagsInUse = tags.subarray(0, this.pageCount).reduce((all, each) => all | each, 0);
  }

  /** In an order that depends on storage. */
  *slots(): Generator<number> {
    const { count } = this.state.pages.table;
    for (let page = 0; page < this.pageCount; page++) {
      for (let slot = page << PAGE_BITS, end = slot + count[page]; slot < end; slot++) yield slot;
    }
  }

  /** The ids, in order, of the creatures whose column is in the box and that pass the test. */
  idsIn({ minX, minZ, maxX, maxZ }: Box, test: (slot: number) => boolean = () => true): number[] {
    const at = new Point();
    return this.idsOf(this.nearby.candidates(minX, minZ, maxX, maxZ), (slot) => {
      const { x, z } = this.creatures.motion.positionAt(slot, at);
      return x >= minX && x < maxX + 1 && z >= minZ && z < maxZ + 1 && test(slot);
    });
  }

  idsNear(at: Located, radius: number, test = (slot: number) => isPresent(this.creatures.hot.state[slot])): number[] {
    return this.idsOf(this.nearby.around(at, radius), (slot) => this.nearby.isWithin(slot, at, radius) && test(slot));
  }

  private idsOf(found: number, test: (slot: number) => boolean): number[] {
    const cursor = this.creatures.at(0);
    const ids: number[] = [];
    for (const slot of this.nearby.found.slice(0, found)) if (test(slot)) ids.push(cursor.select(slot).id);
    return ids.sort((a, b) => a - b);
  }

  private takeSlot(at: Located): number {
    const { pages } = this.state;
    const regionX = pages.regionOf(Math.floor(at.x));
    const regionZ = pages.regionOf(Math.floor(at.z));
    let key = pages.regionKey(regionX, regionZ);
    let page = pages.firstByRegion.get(key);
    if (page < 0 && pages.firstByRegion.size >= MAX_REGIONS) page = pages.firstByRegion.get((key = EVERYWHERE));
    if (page < 0 || pages.table.count[page] === PAGE_SLOTS) page = this.addPage(key, regionX, regionZ, page);
    const slot = (page << PAGE_BITS) + pages.table.count[page]++;
    this.wakePage(slot);
    return slot;
  }

  private addPage(key: number, regionX: number, regionZ: number, next: number): number {
    const { pages } = this.state;
    const page = this.pageRows.take();
    this.creatures.reserve(this.pageCount << PAGE_BITS);
    this.state.memory.reserve(pages.wheels, this.pageCount * WHEEL_WORDS);
    this.state.views?.reserve(this.pageCount);
    const { table } = pages;
    const isBounded = key !== EVERYWHERE;
    table.minX[page] = isBounded ? pages.regionStart(regionX) - STRAY_MARGIN : -FAR;
    table.minZ[page] = isBounded ? pages.regionStart(regionZ) - STRAY_MARGIN : -FAR;
    table.maxX[page] = isBounded ? pages.regionStart(regionX + 1) - 1 + STRAY_MARGIN : FAR;
    table.maxZ[page] = isBounded ? pages.regionStart(regionZ + 1) - 1 + STRAY_MARGIN : FAR;
    table.next[page] = next + 1;
    pages.firstByRegion.set(key, page);
    this.regionOfPage[page] = key;
    return page;
  }

  private releaseSlot(slot: number): void {
    const { table, firstByRegion } = this.state.pages;
    const key = this.regionOfPage[slot >> PAGE_BITS];
    const page = firstByRegion.get(key);
    const last = (page << PAGE_BITS) + --table.count[page];
    this.setTags(slot, 0);
    if (last !== slot) this.move(last, slot);
    // An intent that still names this slot must not find its creature there.
    this.creatures.at(last).id = 0;
    if (table.count[page] > 0) return;
    if (table.next[page] === 0) firstByRegion.delete(key);
    else firstByRegion.set(key, table.next[page] - 1);
    this.pageRows.release(page);
  }

  private move(from: number, to: number): void {
    const tags = this.creatures.hot.tags[from];
    this.setTags(from, 0);
    this.creatures.copy(from, to);
    this.setTags(to, tags);
    this.state.views?.copy(from, to);
    this.creatures.slotById.set(this.creatures.at(to).id, to);
    this.wakePage(to);
  }
}
