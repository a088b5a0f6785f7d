import type TinyQueue from 'tinyqueue';
import { Point } from '../../shared/base/geometry.ts';
import { Dice } from '../../shared/base/random.ts';
import type { Moment } from '../../shared/base/time.ts';
import type { Content, Template } from '../../shared/content/compiled.ts';
import { type IntentStream, IntentKind } from '../../shared/jobs/intents.ts';
import type { TaskBuffers, Work } from '../../shared/jobs/jobs.ts';
import type { SharedState } from '../../shared/jobs/shared-state.ts';
import { Leg } from '../../shared/motion/leg.ts';
import { CORNER_CLEARANCE, Line, type Navigation, Route, Sight } from '../../shared/navigation/navigation.ts';
import type { ScriptContext } from '../../shared/scripting/script-api.ts';
import type { GateContext, Spot } from '../../shared/spawning/gates.ts';
import type { Creatures } from '../../shared/tables/creatures/creatures.ts';
import { Nearby } from '../../shared/tables/creatures/nearby.ts';
import { Place } from '../../shared/tables/creatures/places.ts';
import type { Creature } from '../../shared/tables/creatures/record.ts';
import { templateTags, type TemplateTags } from '../../shared/tables/creatures/tags.ts';
import type { UserCalls } from './user-calls.ts';

/** Whoever the creature is fighting, following or looking at. */
export class Other extends Point {
  eyes = 0.5;
  radius = 0.5;
  attackerCount = 0;
  /** Known only of players. */
  isMoving = false;
  /** Whether a creature is swimming or flying up or down. */
  isClimbing = false;
  /** When a player last changed course. */
  courseTick = 0.5;
  /** Along the ground, in blocks a tick. */
  readonly velocity = new Point();
}

export interface Wounded {
  slot: number;
  id: number;
  template: Template;
  /** Of its full health. */
  share: number;
}

/** Worst wounded first, as far as anyone has needed them in order. */
export interface WoundedList {
  sorted: Wounded[];
  rest: TinyQueue<Wounded>;
}

/** How many places a pack has on each side of its target. */
export interface PackRoom {
  tick: number;
  target: number;
  template: Template;
  left: number;
  right: number;
}

/** All that the code of a job works with. One thread reuses one of these for every creature, so nothing is allocated. */
export class ThinkContext implements GateContext {
  readonly state: SharedState;
  readonly content: Content;
  readonly navigation: Navigation;
  readonly creatures: Creatures;
  readonly userCalls: UserCalls;
  readonly moment: Moment = { tick: 0, timerTick: 0, hour: 0.5, day: 0 };
  tick = 0;
  buffers: TaskBuffers;
  intents: IntentStream;
  readonly work: Work = { paths: 0, pathNodes: 0, longPathNodes: 0 };

  /** The creature that is thinking, with its template and position. */
  me: Creature;
  template: Template;
  readonly here = new Point();
  /** Its leg. If it changes this, the new one starts when think ends. */
  readonly leg = new Leg();
  hasNewLeg = false;
  /** Whether a push or a fall moves it on this tick, so that it cannot move itself. */
  isCarried = false;
  /** The `Claim` that goes with the new leg, or `SAME_CLAIM`. */
  claim = 0;
  /** The most that a walk claims: `rest` at its end, `pass` at each leg's, or `none`. */
  walkClaim = 0;
  /** Whether it has seen to its own place, and must not step aside. */
  staysPut = false;
  readonly place: Place;
  /** Whether it has asked commit for something that may change what it should do next. */
  awaitsCommit = false;
  readonly other = new Other();
  /** A second cursor, for what commit has written of another creature. */
  peer: Creature;

  readonly dice: Dice;
  readonly line = new Line(CORNER_CLEARANCE);
  readonly route = new Route();
  readonly nearby: Nearby;
  readonly tags: readonly TemplateTags[];
  readonly heading = new Point();
  /** The lists that healers have made on this tick. */
  readonly wounded = new Map<string, WoundedList>();
  readonly packRooms: (PackRoom | undefined)[] = [];
  /** What custom scripts are handed, by template. */
  readonly scriptApis: (ScriptContext | undefined)[];
  /** Asks a custom script whether to attack what it has noticed; null if it throws. The runner provides it. */
  askScript: (ctx: ThinkContext, target: number) => boolean | null = () => true;
  jobNumber = 0;
  taskIndex = 0;
  private readonly sight = new Sight();

  constructor(state: SharedState, content: Content, userCalls: UserCalls) {
    this.state = state;
    this.content = content;
    this.navigation = state.navigation;
    this.creatures = state.creatures;
    this.userCalls = userCalls;
    this.buffers = state.taskBuffers[0];
    this.intents = this.buffers.intents;
    this.me = state.creatures.at(0);
    this.peer = state.creatures.at(0);
    this.template = content.templates[0];
    this.dice = new Dice(state.shape.seedKeys);
    this.nearby = new Nearby(state.creatures, state.pages);
    this.place = new Place(state.creatures, content.templates);
    this.tags = templateTags(content);
    this.scriptApis = content.templates.map(() => undefined);
  }

  beginTick(moment: Moment, buffers: TaskBuffers): void {
    Object.assign(this.moment, moment);
    this.tick = moment.tick;
    if (this.wounded.size > 0) this.wounded.clear();
    this.buffers = buffers;
    this.taskIndex = buffers.index;
    this.intents = buffers.intents;
    this.me = this.creatures.at(0);
    this.peer = this.creatures.at(0);
  }

  select(slot: number): void {
    const { motion, hot } = this.creatures;
    this.me.select(slot);
    this.template = this.content.templates[hot.template[slot]];
    motion.legOf(slot, this.leg).positionAt(motion.tick, this.here);
  }

  /** Asks commit for something on this creature's behalf. */
  request(kind: number, value = 0, detail = 0): IntentStream {
    if (kind !== IntentKind.melee) this.awaitsCommit = true;
    return this.intents.add(kind, this.me.id, this.me.slot, value, detail);
  }

  /** Whether `other` is within its own radius plus `range` of this creature. */
  isWithin(range: number): boolean {
    const { here, other } = this;
    const dx = other.x - here.x;
    const dy = other.y - here.y;
    const dz = other.z - here.z;
    // The hair's breadth lets a creature with no reach at all arrive.
    const limit = range + other.radius + 1e-9;
    return dx * dx + dy * dy + dz * dz <= limit * limit;
  }

  /** Whether this creature, standing at `from`, would see `other`. */
  seesOtherFrom(from: Point): boolean {
    const { sight, other } = this;
    sight.from.x = from.x;
    sight.from.y = from.y + this.template.eyeHeight;
    sight.from.z = from.z;
    sight.to.x = other.x;
    sight.to.y = other.y + other.eyes;
    sight.to.z = other.z;
    return this.navigation.see(sight);
  }

  conditionAllows(name: string, spot: Spot): boolean {
    return this.userCalls.condition(this, name, spot);
  }
}
