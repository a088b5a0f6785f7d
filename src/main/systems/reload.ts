/** Swapping rules and templates under a running world. */
import { LIMITS } from '../../shared/base/limits.ts';
import { byCodeUnit } from '../../shared/base/order.ts';
import type { Template } from '../../shared/content/compiled.ts';
import { layerFor } from '../../shared/navigation/baked-mesh.ts';
import { State } from '../../shared/tables/creatures/states.ts';
import { compileContent, terrainNamesOf } from '../content/compile/compile.ts';
import type { LoadedContent } from '../content/load/load.ts';
import { overridesOf } from '../content/compile/variants.ts';
import { pickReloadable } from '../content/load/reloadable.ts';
import { wholeFile, within } from '../content/problems/location.ts';
import { problemAt } from '../content/problems/problem-list.ts';
import { ContentError } from '../content/problems/problem.ts';
import type { Sim } from '../state/sim.ts';
import { markIfTransient } from './creatures/birth.ts';
import { makeRoom } from './creatures/change.ts';
import { refit } from './creatures/refit.ts';
import { noteStatus, replan, stateOf, templateOf } from './creatures/states.ts';
import { cancelCast } from './creatures/targets.ts';
import { dataOf } from './creatures/variants.ts';
import { fitExclusion, fitSuppressor } from './spawning/placing.ts';

function overLimit(field: string, message: string): ContentError {
  return new ContentError([problemAt(within(wholeFile(null), field), 'limit', message, 'Use fewer.')], []);
}

/** A mesh is baked for the bodies that were known when the world opened. */
function checkBodies({ state, content }: Sim, { options }: LoadedContent): void {
  const layers = state.shape.mesh?.baked.layers;
  if (!layers) return;
  const unfit = new Set(Object.keys(options.templates).filter((name) => layerFor(layers, options.templates[name]) < 0));
  for (const variant of content.templates) {
    const base = options.templates[variant.name];
    if (!base || variant.overrides === undefined || layerFor(layers, variant.body) < 0) continue;
    if (layerFor(layers, { ...base, ...overridesOf(variant) } as typeof base) < 0) unfit.add(variant.name);
  }
  if (unfit.size === 0) return;
  const message = 'is, alone or under a `with`, larger than any body that the mesh was baked for, or steps less high';
  const fix = 'Open the world again with it among the templates, or with its size in terrain.mesh.bodies.';
  throw new ContentError(
    [...unfit].map((name) => problemAt(within(wholeFile(null), 'templates', name), 'mesh-body', message, fix)),
  );
}

/** Throws before it has changed anything, or not at all. `amend` is for the templates that `fresh` no longer has. */
export function swapContent(sim: Sim, fresh: LoadedContent, amend = (template: Template) => template): void {
  const templates = new Set([...sim.catalogue.templates.names, ...fresh.spawnRules.groupsByRole.keys()]);
  if (templates.size > LIMITS.templates)
    throw overLimit('templates', `a world may have ${LIMITS.templates} in its life`);
  if (!sim.terrain.names.hasRoomFor(terrainNamesOf(fresh))) throw tooManyNames('rules');

  checkBodies(sim, fresh);

  const before = sim.content;
  const loaded = {
    ...sim.loaded,
    spawnRules: fresh.spawnRules,
    warnings: fresh.warnings,
    options: { ...sim.options, ...pickReloadable(fresh.options) },
  };
  const content = compileContent(loaded, sim.catalogue, sim.terrain.names, {
    ...before,
    templates: before.templates.map(amend),
  });
  const changed = before.templates.map(
    (template, i) => JSON.stringify(template) !== JSON.stringify(content.templates[i]),
  );
  const { creatures } = sim.state;
  const affected = [...sim.regions.slots()]
    .filter((slot) => changed[creatures.hot.template[slot]])
    .map((slot) => creatures.at(slot))
    .sort((a, b) => a.id - b.id);
  // While the spells that they name are still there.
  for (const creature of affected) cancelCast(sim, creature);
  sim.loaded = loaded;
  sim.content = content;
  takeTemplateData(sim);
  for (const creature of affected) refit(sim, creature, before.templates[creatures.hot.template[creature.slot]]);
  const isReshaped = (i: number): boolean =>
    JSON.stringify(before.templates[i].body) !== JSON.stringify(content.templates[i].body);
  const reshaped = changed.map((hasChanged, i) => hasChanged && isReshaped(i));
  const moving = affected.filter(({ slot }) => reshaped[creatures.hot.template[slot]]).map(({ id }) => id);
  for (const id of moving) makeRoom(sim, creatures.byId(id)!);
  // Tags depend on all templates together.
  const cursor = creatures.at(0);
  if (changed.includes(true) || content.templates.length > changed.length) {
    for (const slot of sim.regions.slots()) noteStatus(sim, cursor.select(slot));
  }
  refitSources(sim);
  restartScripts(sim);
}

/** The creatures of a script that was stopped have forgotten their waits, so each has its turn at once. */
function restartScripts(sim: Sim): void {
  const { stoppedScripts, state } = sim;
  if (stoppedScripts.size === 0) return;
  for (const slot of sim.regions.slots()) {
    const creature = state.creatures.at(slot);
    const { customScript } = templateOf(sim, creature);
    if (customScript === null || !stoppedScripts.has('script', customScript)) continue;
    if (stateOf(sim, creature) === State.dead) continue;
    creature.scriptTick = 0;
    replan(sim, creature);
  }
  stoppedScripts.replace([]);
}

export function tooManyNames(field: string): ContentError {
  return overLimit(field, `a world may have ${LIMITS.terrainNames} names of blocks, environments and fluids`);
}

/** A template that the content has lost keeps the `data` that it had. */
export function takeTemplateData(sim: Sim): void {
  const { content, options, templateData } = sim;
  for (const [name, index] of content.templateByName) templateData[index] = options.templates[name]?.data;
  content.templates.forEach((template, index) => template.overrides && (templateData[index] = dataOf(sim, template)));
}

function refitSources(sim: Sim): void {
  for (const source of sim.sources.all().sort((a, b) => byCodeUnit(a.label, b.label))) {
    if (source.kind === 'marker') fitExclusion(sim, source.row);
    if (source.kind === 'beacon') fitSuppressor(sim, source);
    if (source.kind === 'world') for (const creature of sim.sources.membersOf(source)) markIfTransient(sim, creature);
  }
  // A template's body may now fit where it did not.
  sim.terrain.version++;
  for (const point of sim.points.barrenAt.keys()) sim.points.toFill.add(point);
  // A restored world may have other limits for its pools.
  for (const [point] of sim.points.pools.values()) sim.points.toFill.add(point);
}
