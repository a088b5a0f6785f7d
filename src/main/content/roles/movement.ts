/** A role's motion controllers, as `moves`, speeds and heights. */
import { LIMITS } from '../../../shared/base/limits.ts';
import { CONTROLLER_KEYS, type ControllerKey, controllerType } from '../schema/roles.ts';
import { DEFAULT_TEMPLATE } from '../schema/templates.ts';
import type { Move } from './bases.ts';
import type { Reading } from './reading.ts';
import type { Settings } from './settings.ts';
import { fieldOf, fold, type Value } from './values.ts';

/** `speed` is the game's default for a controller of that type. */
const CONTROLLERS = [
  { type: 'walk', move: 'walk', speedKey: 'MaxWalkSpeed', speed: 3 },
  { type: 'dive', move: 'swim', speedKey: 'MaxSwimSpeed', speed: 3 },
  { type: 'fly', move: 'fly', speedKey: 'MaxHorizontalSpeed', speed: 8 },
] as const;
const GAME_CLIMB = 1.3;
const GAME_FLY_HEIGHT = [1, 20];
const GAME_DEFAULT = "the game's default";

/** `fallback` is how it moves if its files have no controller, and why. */
export function readMovement(settings: Settings, fallback: { move: Move; why: string }, reading: Reading): void {
  const controllers = new Map<Move, Value>();
  for (const item of settings.list(settings.find('MotionControllerList'))) {
    const type = fold(settings.read(controllerType, fieldOf(item, 'Type')) ?? '');
    const move = CONTROLLERS.find((kind) => kind.type === type)?.move;
    if (move && !controllers.has(move)) controllers.set(move, item);
  }
  const kinds = CONTROLLERS.filter(({ move }) =>
    controllers.size > 0 ? controllers.has(move) : move === fallback.move,
  );
  const moves = kinds.map(({ move }) => move);
  if (controllers.size > 0) reading.take('moves', moves);
  else reading.assume('moves', moves, fallback.why);

  /** A base that is not loaded is taken to pass a parameter on to the controller's key of that name. */
  function number(move: Move, key: ControllerKey, most: number, parameter: string = key): number | undefined {
    const controller = controllers.get(move);
    const given = controller ? fieldOf(controller, key) : (settings.find(key) ?? settings.find(parameter));
    const value = settings.read(CONTROLLER_KEYS[key], given);
    return value && Math.min(value, most);
  }

  // Flight comes last, so that its speed is the top speed of one that also walks.
  for (const { move, speedKey, speed } of kinds) {
    const given = number(move, speedKey, LIMITS.speed) ?? settings.get('MaxSpeed');
    const field = move === 'swim' ? 'speedSwim' : 'speedRun';
    if (given !== undefined) reading.take(field, Math.min(given, LIMITS.speed));
    else if (controllers.size > 0 && !(field in reading.read)) reading.assume(field, speed, GAME_DEFAULT);
  }
  const { fields } = reading;
  if (moves.every((move) => move === 'swim') && fields.speedSwim !== undefined) fields.speedRun = fields.speedSwim;
  if (fields.speedRun !== undefined) fields.speedWalk = Math.min(DEFAULT_TEMPLATE.speedWalk, fields.speedRun);

  if (moves.includes('walk')) {
    const climb = number('walk', 'MaxClimbHeight', LIMITS.height, 'ClimbHeight');
    if (climb === undefined && controllers.size > 0) reading.assume('stepHeight', GAME_CLIMB, GAME_DEFAULT);
    reading.take('stepHeight', climb);
    reading.take('dropHeight', number('walk', 'MaxDropHeight', LIMITS.height));
  }
  if (moves.includes('fly')) {
    const low = number('fly', 'MinHeightOverGround', LIMITS.height);
    const high = number('fly', 'MaxHeightOverGround', LIMITS.height);
    const min = low ?? Math.min(GAME_FLY_HEIGHT[0], high ?? Infinity);
    const heights: [number, number] = [min, Math.max(min, high ?? GAME_FLY_HEIGHT[1])];
    if ((low ?? high) === undefined) reading.assume('flyHeight', heights, GAME_DEFAULT);
    else reading.take('flyHeight', heights);
  }
}
