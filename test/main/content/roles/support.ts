import { examineContent } from '../../../../src/main/content/load/load.ts';
import type { WorldOptions } from '../../../../src/index.ts';
import { folderOf } from '../load/support.ts';

const FOLDERS = { roles: 'NPC/Roles/Beasts', drops: 'Drops', attitudes: 'NPC/Attitude/Roles', groups: 'NPC/Groups' };
export type Files = Partial<Record<keyof typeof FOLDERS, Record<string, unknown>>>;

export function modOf(files: Files, others: Record<string, unknown> = {}): string {
  const paths = Object.entries(files).flatMap(([kind, byId]) =>
    Object.entries(byId).map(([id, file]) => [`Server/${FOLDERS[kind]}/${id}.json`, file]),
  );
  return folderOf({ ...Object.fromEntries(paths), ...others });
}

export async function load(files: Files, options: WorldOptions = {}) {
  const content = await examineContent({ assets: modOf(files), ...options });
  return { ...content, templates: content.options.templates };
}

export const variant = (Reference: string, Modify = {}, values?: Record<string, unknown>) => ({
  Type: 'Variant',
  Reference,
  Modify,
  ...(values && { Parameters: parameters(values) }),
});

export const parameters = (values: Record<string, unknown>) =>
  Object.fromEntries(Object.entries(values).map(([name, Value]) => [name, { Value }]));

export const compute = (Compute: string) => ({ Compute });

export const hits = (BaseDamage: unknown) => ({ Interactions: ['Sound', { DamageCalculator: { BaseDamage } }] });

export const single = (ItemId: string, Weight?: number, quantities = {}) => ({
  Type: 'Single',
  Weight,
  Item: { ItemId, ...quantities },
});
