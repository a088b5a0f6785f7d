import { RULE_KINDS } from '../schema/assets.ts';
import { type Fields, isFields } from '../schema/introspect.ts';
import { gameFields } from '../schema/rule-fields.ts';
import type { Layout } from './layout.ts';
import { FULL_LIGHT } from './light.ts';
import type { Library } from './spawn-rules.ts';

/** Whether the rules seem written for the game itself, and so want the `game` dialect. */
export function looksLikeGame(library: Library, layouts: readonly Layout[]): boolean {
  const rules = RULE_KINDS.flatMap((kind) => library[kind].fields);
  return (
    layouts.some((layout) => layout.hasManifest || layout.folders.roles.length > 0) ||
    rules.some((rule) => hasGameKey(rule) || listOf(rule.NPCs).filter(isFields).some(hasGameKey) || hasPercent(rule)) ||
    // Rules in the docs dialect borrow the game's names too, but they are laid out under Assets.
    (layouts.some((layout) =>
      layout.folders.world.concat(layout.folders.markers).some((path) => !/assets.server/i.test(path)),
    ) &&
      rules.some(hasGameName))
  );
}

function hasGameKey(fields: Fields): boolean {
  return Object.keys(fields).some((key) => Object.hasOwn(gameFields, key));
}

function hasPercent({ LightRanges: ranges }: Fields): boolean {
  const bounds = isFields(ranges) ? Object.values(ranges).flatMap(listOf) : [];
  return bounds.some((bound) => typeof bound === 'number' && bound > FULL_LIGHT);
}

function hasGameName(rule: Fields): boolean {
  const isZone = (name: unknown): boolean => typeof name === 'string' && /^Env_Zone\d/.test(name);
  return rule.Model === 'NPC_Spawn_Marker' || listOf(rule.Environments).some(isZone);
}

function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}
