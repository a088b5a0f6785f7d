/** Health that is regained, on the way home or at peace, follows from when that began, so no tick has to add it. */
import type { Moment } from '../../base/time.ts';
import type { Content, Template } from '../../content/compiled.ts';
import type { Creatures } from './creatures.ts';
import type { Creature } from './record.ts';
import { isAtPeace, State } from './states.ts';

const FULL_REGAIN_SECONDS = 10;
/** From its last damage until it starts to regain health at peace. */
const REGEN_DELAY_SECONDS = 10;
/** Keeps a product that should be whole from coming out just below it. */
const HAIR = 1e-9;

interface Scene {
  state: { creatures: Creatures };
  content: Content;
  moment: Moment;
}

const templateIn = ({ state, content }: Scene, { slot }: Creature): Template =>
  content.templates[state.creatures.hot.template[slot]];

const delayTicks = ({ tickRate }: Content): number => Math.ceil(REGEN_DELAY_SECONDS * tickRate);

export function healthOf(scene: Scene, creature: Creature): number {
  return healthAt(scene, creature, scene.moment.tick, templateIn(scene, creature));
}

export function healthAt({ state, content }: Scene, creature: Creature, tick: number, template: Template): number {
  const { health } = creature;
  const full = template.health;
  if (health >= full) return health;
  const code = state.creatures.hot.state[creature.slot];
  const ticks = tick - creature.sinceTick;
  if (code === State.returning)
    return Math.min(full, health + Math.floor(full * (ticks / (FULL_REGAIN_SECONDS * content.tickRate))));
  if (!isAtPeace(code)) return health;
  const seconds = Math.max(0, ticks - delayTicks(content)) / content.tickRate;
  return Math.min(full, health + Math.floor(full * template.regenPerSecond * seconds + HAIR));
}

/** Whether its health has yet to stop rising by itself. */
export function isRegaining(scene: Scene, creature: Creature): boolean {
  const template = templateIn(scene, creature);
  const code = scene.state.creatures.hot.state[creature.slot];
  const rises = code === State.returning || (isAtPeace(code) && template.regenPerSecond > 0);
  return rises && healthOf(scene, creature) < template.health;
}

/** Writes down what it has regained at peace under `template`. Call before its health, state or template changes. */
export function settleHealth(scene: Scene, creature: Creature, template = templateIn(scene, creature)): void {
  if (creature.health >= template.health || !isAtPeace(scene.state.creatures.hot.state[creature.slot])) return;
  const { tick } = scene.moment;
  creature.health = healthAt(scene, creature, tick, template);
  creature.sinceTick = Math.max(creature.sinceTick, tick - delayTicks(scene.content));
}
