import type { Inside } from '../inside.ts';
import type { Inspector, InspectorOptions } from './options.ts';
export function startInspector(_inside: Inside, _options?: InspectorOptions): Promise<Inspector> {
  throw new Error('not built');
}
