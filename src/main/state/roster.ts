import { type Located, rowPoint } from '../../shared/base/geometry.ts';
import { byCodeUnit } from '../../shared/base/order.ts';
import { nameKey } from '../../shared/base/random.ts';
import type { SharedState } from '../../shared/jobs/shared-state.ts';
import { JUST_JOINED, NO_GROUPS, type Players } from '../../shared/tables/players.ts';
import { RowAllocator } from './row-allocator.ts';
import type { NamedNumbers, RunningEffect } from './effects.ts';

export interface Player {
  readonly key: string;
  readonly row: number;
  /** Differs each time that a key joins. */
  readonly serial: number;
  team: string | null;
  class: string | null;
  /** Set it with `setGroups`. */
  groups: readonly string[];
  level: number;
  experience: number;
  /** Both null if the host keeps its health. */
  health: number | null;
  maxHealth: number | null;
  alive: boolean;
  targetable: boolean;
  isProtected: boolean;
  stats: NamedNumbers;
  effects: readonly RunningEffect[];
}

/** A player counts as moving for this long after a move, since a host may send fewer than one a tick. */
const MOVING_TICKS = 3;

/** The players, and the part of them that workers see. */
export class Roster {
  readonly byKey = new Map<string, Player>();
  readonly byRow: (Player | undefined)[] = [];
  /** Those whom a snapshot brought back, and whom the host has not yet moved or joined again. */
  readonly unclaimed = new Set<string>();
  /** Inputs below this number were queued in that snapshot, so they say nothing of who has come back. */
  firstNewInput = 0;
  /** The last `serial` or `life` given out. */
  lastNumber = 0;
  /** The rows of those who have died, left or hidden, and whose attackers have yet to be told. */
  readonly endedLives: number[] = [];
  /** For each who has just left, the last tick on which a blow in that name still lands. The oldest comes first. */
  readonly departed = new Map<string, number>();
  readonly table: Players['table'];
  private readonly players: Players;
  private readonly rows: RowAllocator;
  private readonly keyRows: RowAllocator;
  private readonly groupRows: RowAllocator;
  private groupsVersion = 0;
  private sorted: Player[] = [];
  private newcomers: Player[] = [];
  private readonly moveKeys: string[] = [];
  private readonly moveRows: number[] = [];
  private moves = 0;
  private hasMoved = false;
  private hasNewKeys = false;

  constructor({ memory, players }: SharedState) {
    this.players = players;
    this.table = players.table;
    this.rows = new RowAllocator(memory, players.table);
    this.keyRows = new RowAllocator(memory, players.keys);
    this.groupRows = new RowAllocator(memory, players.groups);
    memory.reserve(players.grouped, 1);
  }

  get rowCount(): number {
    return this.rows.end;
  }

  join(fields: Omit<Player, 'row' | 'serial' | 'groups'>, at: Located, serial = this.nextNumber()): Player {
    const { key } = fields;
    // Spelled out, since a spread would keep most fields in a second object, a cache miss away.
    const player: Player = {
      key,
      team: fields.team,
      class: fields.class,
      groups: NO_GROUPS,
      level: fields.level,
      experience: fields.experience,
      health: fields.health,
      maxHealth: fields.maxHealth,
      alive: fields.alive,
      targetable: fields.targetable,
      isProtected: fields.isProtected,
      stats: fields.stats,
      effects: fields.effects,
      row: this.rows.take(),
      serial,
    };
    const { table } = this;
    const keyAt = this.keyRows.take(key.length);
    for (let i = 0; i < key.length; i++) this.players.keys.units[keyAt + i] = key.charCodeAt(i);
    table.keyAt[player.row] = keyAt;
    table.keyLength[player.row] = key.length;
    table.serial[player.row] = player.serial;
    table.phase[player.row] = JUST_JOINED;
    this.departed.delete(key);
    this.byKey.set(key, player);
    this.byRow[player.row] = player;
    this.sorted.push(player);
    this.newcomers.push(player);
    this.hasNewKeys = true;
    this.move(player, at.x, at.y, at.z);
    this.update(player);
    return player;
  }

  setGroups(player: Player, groups: readonly string[]): void {
    const { groupsAt, groupsLength, groupsVersion } = this.table;
    const { row } = player;
    if (player.groups.length > 0) this.groupRows.release(groupsAt[row], groupsLength[row]);
    this.players.grouped.count[0] += Math.sign(groups.length) - Math.sign(player.groups.length);
    player.groups = groups;
    groupsVersion[row] = groups.length === 0 ? 0 : ++this.groupsVersion;
    if (groups.length === 0) return;
    const json = JSON.stringify(groups);
    groupsAt[row] = this.groupRows.take(json.length);
    groupsLength[row] = json.length;
    for (let i = 0; i < json.length; i++) this.players.groups.units[groupsAt[row] + i] = json.charCodeAt(i);
  }

  /** Call at the start of a tick. */
  forgetDeparted(tick: number): void {
    for (const [key, lastTick] of this.departed) {
      if (lastTick >= tick) return;
      this.departed.delete(key);
    }
  }

  leave(player: Player): void {
    const { key, row } = player;
    this.setGroups(player, NO_GROUPS);
    this.keyRows.release(this.table.keyAt[row], key.length);
    if (this.table.life[row] !== 0) this.endedLives.push(this.table.life[row]);
    this.rows.release(row);
    this.byKey.delete(key);
    this.unclaimed.delete(key);
    this.byRow[row] = undefined;
    this.moveKeys.length = this.moveRows.length = this.moves = 0;
    this.hasMoved = this.hasNewKeys = true;
  }

  /** A move by the host. It is the three numbers from `at[from]` on. */
  step(row: number, at: ArrayLike<number>, from: number, tick: number): void {
    const { x, y, z, movingUntilTick, lastX, lastZ, lastTick, movedTick } = this.table;
    if (x[row] !== at[from] || z[row] !== at[from + 2]) {
      if (movedTick[row] !== tick) {
        lastX[row] = x[row];
        lastZ[row] = z[row];
        lastTick[row] = tick <= movingUntilTick[row] ? movedTick[row] : tick - 1;
        movedTick[row] = tick;
      }
      movingUntilTick[row] = tick + MOVING_TICKS;
    }
    x[row] = at[from];
    y[row] = at[from + 1];
    z[row] = at[from + 2];
    this.hasMoved = true;
  }

  /** The row of a key, or -1. Hosts move their players in the same order on each tick, so it tries that first. */
  nextToMove(key: string): number {
    const turn = this.moves++;
    if (this.moveKeys[turn] === key) return this.moveRows[turn];
    const row = this.byKey.get(key)?.row ?? -1;
    this.moveKeys[turn] = row < 0 ? '' : key;
    this.moveRows[turn] = row;
    return row;
  }

  move({ row }: Player, x: number, y: number, z: number): void {
    const { table } = this;
    table.x[row] = x;
    table.y[row] = y;
    table.z[row] = z;
    this.hasMoved = true;
  }

  position({ row }: Player): Located {
    return rowPoint(this.table, row);
  }

  /** Call after changing whether a player is alive, targetable or protected. */
  update({ row, alive, targetable, isProtected }: Player): void {
    const { table } = this;
    const isOpen = alive && targetable && !isProtected;
    if (isOpen !== (table.life[row] !== 0)) {
      if (!isOpen) this.endedLives.push(table.life[row]);
      table.life[row] = isOpen ? this.nextNumber() : 0;
      table.attackerCount[row] = 0;
    }
    table.alive[row] = +alive;
    this.hasMoved = true;
  }

  /** By key. */
  inOrder(): readonly Player[] {
    if (this.hasNewKeys) {
      this.sorted = this.sorted.filter((player) => this.byRow[player.row] === player);
      this.sorted.sort((a, b) => byCodeUnit(a.key, b.key));
      this.sorted.forEach(({ row }, rank) => (this.table.rank[row] = rank));
      this.hasNewKeys = false;
    }
    return this.sorted;
  }

  /** Brings the ranks and the grid up to date. */
  index(): void {
    this.moves = 0;
    this.inOrder();
    if (!this.hasMoved) return;
    const { alive } = this.table;
    const { grid } = this.players;
    grid.clear();
    for (let row = 0; row < this.rowCount; row++) if (alive[row] === 1) grid.insert(row);
    this.hasMoved = false;
  }

  /** After its first tick, a player takes its turn with the rest. */
  settleNewcomers(pollTicks: number): void {
    for (const player of this.newcomers) {
      if (this.byRow[player.row] === player) this.table.phase[player.row] = nameKey(player.key) % pollTicks;
    }
    this.newcomers = [];
  }

  private nextNumber(): number {
    this.lastNumber = (this.lastNumber % 0x7fff_ffff) + 1;
    return this.lastNumber;
  }
}
