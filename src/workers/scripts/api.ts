/** What a custom script can do. */
import { Point } from '../../shared/base/geometry.ts';
import { stringifyWithin } from '../../shared/base/json.ts';
import { LIMITS } from '../../shared/base/limits.ts';
import { Dice, nameKey, Purpose } from '../../shared/base/random.ts';
import { secondsToTicks } from '../../shared/base/time.ts';
import { builtInScript } from '../../shared/content/built-in-scripts.ts';
import type { Template } from '../../shared/content/compiled.ts';
import { IntentKind, LEAVE_REASONS, type ScriptMessage, SummonFlag } from '../../shared/jobs/intents.ts';
import type { CreatureScript, Place, ScriptContext, SummonOptions } from '../../shared/scripting/script-api.ts';
import { ScriptWalk } from '../../shared/tables/creatures/codes.ts';
import { NO_ROUTINE } from '../../shared/tables/creatures/record.ts';
import { isFighting, State } from '../../shared/tables/creatures/states.ts';
import { cast } from '../ai/spells.ts';
import type { ThinkContext } from '../context/think-context.ts';
import { abandonTravel } from '../motion/legs.ts';
import { setOut } from '../motion/plan.ts';
import { checkNumber, readPosition, Senses } from './senses.ts';

const place = new Point();

const SENSES = ['random', 'published', 'neighbours', 'players', 'floorAt', 'canSee'] as const;
const ACTIONS = [
  'walkTo',
  'wait',
  'attack',
  'cast',
  'summon',
  'handOver',
  'emit',
  'teleport',
  'become',
  'apply',
  'despawn',
] as const;

export class ScriptApi extends Senses implements ScriptContext {
  readonly memory: Record<string, number>;
  readonly script: CreatureScript;
  /** The script's place among the user's exports. */
  readonly index: number;
  /** The hook that is running. */
  hook = '';
  /** When `onUpdate` is next due. */
  resumeTick = 0;
  hasCast = false;
  /** False once it is dead, and in `onNotice`. */
  private canMove = true;
  /** Keeps apart the draws of its turn and of each `onNotice`. */
  private drawsFor = 0;
  private requests = 0;
  private hasDrawn = false;
  private readonly dice: Dice;

  constructor(ctx: ThinkContext) {
    super(ctx);
    const { code } = ctx.userCalls;
    this.index = code.indexOf('script', ctx.template.customScript!);
    this.script = code.exports[this.index].value as CreatureScript;
    this.memory = memoryOf(ctx, ctx.template);
    this.dice = new Dice(ctx.state.shape.seedKeys);
    // So that a hook may take its context apart, as in `onUpdate({ random, wait })`.
    for (const name of [...SENSES, ...ACTIONS]) Object.assign(this, { [name]: this[name].bind(this) });
  }

  begin(state: number): void {
    const { scriptTick } = this.ctx.me;
    this.resumeTick = scriptTick === Infinity ? 0 : scriptTick;
    this.canMove = state !== State.dead;
    this.hasCast = false;
    this.hasDrawn = false;
    this.requests = this.drawsFor = 0;
  }

  beginNotice(target: number): void {
    this.begin(State.dead);
    this.drawsFor = 1 + nameKey(`${this.ctx.me.id} ${this.actor(target)}`);
  }

  during(hook: string): this {
    this.hook = hook;
    return this;
  }

  random(): number {
    if (!this.hasDrawn) this.dice.at(this.ctx.tick, this.drawsFor || this.ctx.me.id, Purpose.script);
    this.hasDrawn = true;
    return this.dice.unit();
  }

  walkTo(at: Place, options?: { run?: boolean }): void {
    readPosition(at, 'at', place);
    if (!this.canMove) return;
    setOut(this.ctx, place);
    this.ctx.me.scriptWalk = options?.run ? ScriptWalk.run : ScriptWalk.walk;
  }

  wait(durationMs: number): void {
    this.resumeTick = this.ctx.tick + this.ticks(durationMs, 'durationMs');
  }

  attack(target: string | number): void {
    checkTarget(target);
    const intent = this.request(IntentKind.attackByName, typeof target === 'number' ? target : 0);
    if (typeof target === 'string') intent.text(target.slice(0, LIMITS.nameLength + 1));
  }

  cast(spell: string): boolean {
    const { ctx } = this;
    const index = ctx.template.spells.findIndex(({ id }) => id === spell);
    if (index < 0) throw new RangeError(`"${spell}" is in neither the template's spellIds nor the script's spells`);
    if (!this.canMove || this.hasCast || ctx.me.casting !== 0) return false;
    this.hasCast = cast(ctx, index, true);
    return this.hasCast;
  }

  summon(template: string, options: SummonOptions = {}): void {
    const { ctx } = this;
    const index = this.templateIndex(template);
    const at = options.at === undefined ? ctx.here : readPosition(options.at, 'at', place);
    const idleTicks = options.idleDespawnMs === undefined ? -1 : this.ticks(options.idleDespawnMs, 'idleDespawnMs');
    const rewards = checkFlag(options.rewards, 'rewards');
    const flags =
      (checkFlag(options.stays, 'stays') ? SummonFlag.stays : 0) |
      (rewards === undefined ? 0 : rewards ? SummonFlag.rewards : SummonFlag.noRewards) |
      (this.hook === 'onDeath' ? SummonFlag.atDeath : 0) |
      (this.isFighting() ? SummonFlag.inFight : 0);
    this.request(IntentKind.summon, index, idleTicks).at(at).push(flags);
  }

  teleport(at: Place): void {
    readPosition(at, 'at', place);
    this.request(IntentKind.teleport).at(place);
    if (this.canMove) abandonTravel(this.ctx);
  }

  become(template: string): void {
    this.request(IntentKind.become, this.templateIndex(template), +this.isFighting());
  }

  apply(effect: string, target: string | number = this.id): void {
    if (!this.ctx.content.effects.has(effect)) throw new RangeError(`There is no effect "${effect}"`);
    checkTarget(target);
    const named = typeof target === 'string' ? target.slice(0, LIMITS.nameLength + 1) : target;
    this.request(IntentKind.apply, 0, +(this.state === 'dead')).text(JSON.stringify([effect, named]));
  }

  despawn(): void {
    this.request(IntentKind.despawn, LEAVE_REASONS.indexOf('script'));
  }

  handOver(script: string | null): void {
    const routine = script === null ? NO_ROUTINE : builtInScript(script);
    if (routine === undefined) throw new RangeError(`"${script}" is not a built-in script`);
    const { ctx } = this;
    const { me } = ctx;
    if (!this.canMove || routine === me.routine) return;
    me.routine = routine;
    abandonTravel(ctx);
    this.request(IntentKind.wake);
  }

  emit(name: string, data: unknown = null): void {
    if (typeof name !== 'string') throw new TypeError('name must be a string');
    const json = stringifyWithin({ type: 'custom', name, data } satisfies ScriptMessage, LIMITS.customEventLength);
    if (json.length > LIMITS.customEventLength) {
      throw new RangeError(`An event may hold ${LIMITS.customEventLength} characters of JSON, not ${json.length}`);
    }
    this.request(IntentKind.report).text(json);
  }

  private isFighting(): boolean {
    return isFighting(this.ctx.creatures.hot.state[this.ctx.me.slot]);
  }

  private templateIndex(template: string): number {
    const index = this.ctx.content.templateByName.get(template);
    if (index === undefined) throw new RangeError(`There is no template "${template}"`);
    return index;
  }

  private request(kind: number, value = 0, detail = 0): ReturnType<ThinkContext['request']> {
    if (++this.requests > LIMITS.scriptRequests) {
      throw new RangeError(`A creature may summon, emit, attack or change ${LIMITS.scriptRequests} times in one tick`);
    }
    return this.ctx.request(kind, value, detail);
  }

  private ticks(durationMs: number, name: string): number {
    const finite = durationMs === Infinity ? LIMITS.durationMs : durationMs;
    return secondsToTicks(checkNumber(finite, name, 0, LIMITS.durationMs) / 1000, this.ctx.content.tickRate);
  }
}

function checkTarget(target: string | number): void {
  if (typeof target === 'string' || (Number.isSafeInteger(target) && target > 0)) return;
  throw new TypeError(`target must be a player's key or a creature's id, not ${String(target)}`);
}

function checkFlag(value: boolean | undefined, name: string): boolean | undefined {
  if (value === undefined || typeof value === 'boolean') return value;
  throw new TypeError(`${name} must be true or false, not ${String(value)}`);
}

/** Reads and writes the thinking creature's extras. A name that was not declared cannot be written. */
function memoryOf(ctx: ThinkContext, template: Template): Record<string, number> {
  const memory = {};
  template.memory.forEach(({ name }, i) => {
    const offset = template.spells.length + i;
    Object.defineProperty(memory, name, {
      enumerable: true,
      get: () => ctx.creatures.extras.values[ctx.me.extras + offset],
      set: (value: number) => {
        if (!Number.isFinite(value))
          throw new TypeError(`memory.${name} must be a finite number, not ${String(value)}`);
        ctx.creatures.extras.values[ctx.me.extras + offset] = value;
      },
    });
  });
  return Object.preventExtensions(memory);
}

/** One context serves every creature of a template. */
export function apiFor(ctx: ThinkContext): ScriptApi {
  return (ctx.scriptApis[ctx.creatures.hot.template[ctx.me.slot]] ??= new ScriptApi(ctx)) as ScriptApi;
}
