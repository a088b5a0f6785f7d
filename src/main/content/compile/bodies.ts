import { LIMITS } from '../../../shared/base/limits.ts';
import type { Template } from '../../../shared/content/compiled.ts';
import { type Body, HEIGHT_PARTS, makeBody } from '../../../shared/navigation/navigation.ts';
import type { TemplateOptions } from '../schema/templates.ts';
import type { TerrainNames } from '../terrain/names.ts';

type Shape = Omit<Body, 'avoids' | 'evenStep' | 'isWalker' | 'isPlain'>;
type Bodies = Pick<Template, 'body' | 'roamBody' | 'pushedBody' | 'avoids'>;
type Movement = Bodies & Pick<Template, 'flyHeight' | 'walkStep' | 'runStep' | 'swimStep'>;

const ON_THE_GROUND = [0, 0];
const FLY_HEIGHT = [1, 4];

// Terrain is rounded to the same parts, so each rounds in the creature's favour: 0.6 climbs any step given as 0.6.
const roundUp = (blocks: number): number => Math.ceil(blocks * HEIGHT_PARTS) / HEIGHT_PARTS;
const roundDown = (blocks: number): number => Math.max(1, Math.floor(blocks * HEIGHT_PARTS)) / HEIGHT_PARTS;

export function compileMovement(given: TemplateOptions, tickRate: number, names: TerrainNames): Movement {
  const walks = given.moves.includes('walk');
  const flies = given.moves.includes('fly');
  const onlySwims = !walks && !flies;
  const avoids = [...new Set(given.avoids)];
  const shape = {
    height: roundDown(given.height),
    width: given.width,
    stepHeight: roundUp(given.stepHeight),
    dropHeight: roundUp(given.dropHeight),
    walks,
    swims: onlySwims || (given.moves.includes('swim') && given.speedSwim > 0),
    flies,
  };
  const [minAltitude, maxAltitude] = given.flyHeight ?? (walks ? ON_THE_GROUND : FLY_HEIGHT);
  return {
    ...bodiesOf(shape, avoids, names),
    flyHeight: flies ? [roundUp(minAltitude), roundUp(maxAltitude)] : null,
    walkStep: (onlySwims ? given.speedSwim : given.speedWalk) / tickRate,
    runStep: (onlySwims ? given.speedSwim : given.speedRun) / tickRate,
    swimStep: given.speedSwim / tickRate,
  };
}

export function bodiesOf(shape: Shape, avoids: readonly string[], names: TerrainNames): Bodies {
  const body = makeBody({ ...shape, avoids: avoids.map((name) => names.numberOf(name)) });
  return {
    body,
    roamBody: makeBody({ ...body, stepHeight: body.evenStep, dropHeight: body.evenStep }),
    pushedBody: makeBody({ ...body, dropHeight: LIMITS.height * 2, avoids: [] }, body.evenStep),
    avoids,
  };
}
