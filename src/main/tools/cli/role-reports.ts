import { printable } from '../../../shared/base/text.ts';
import type { RoleReport } from '../../content/roles/reading.ts';
import { isFields } from '../../content/schema/introspect.ts';

/** Lines for a terminal: what each role's files gave, what was assumed, and what has no effect. */
export function formatRoleReports(reports: readonly RoleReport[]): string[] {
  return reports.flatMap(({ name, bases, read, assumed, leftOut, overridden }) => {
    const rows = {
      read: Object.entries(read).map(([field, value]) => `${field} ${brief(value)}`),
      assumed,
      'left out': leftOut,
      'from templates': overridden,
    };
    return [
      `Role ${name}${bases.length > 0 ? `, made from ${bases.join(' → ')}` : ''}`,
      ...Object.entries(rows).flatMap(([label, items]) =>
        items.length > 0 ? `    ${label}: ${items.join(', ')}` : [],
      ),
    ].map(printable);
  });
}

/** `loot` and `data` are shown by the one name that each holds. */
function brief(value: unknown): string {
  if (Array.isArray(value)) return value.map(brief).join(' and ');
  return isFields(value) ? brief(Object.values(value)[0]) : String(value);
}
