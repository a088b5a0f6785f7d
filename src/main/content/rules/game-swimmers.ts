import { quote } from '../../../shared/base/text.ts';
import type { ProblemList } from '../problems/problem-list.ts';
import type { Options } from '../schema/options.ts';
import { templateSchema } from '../schema/templates.ts';
import { GAME_SWIMMERS, GIVE_ASSETS } from './game-names.ts';
import type { Library } from './spawn-rules.ts';

/** Adds a template for each of the game's fish that a rule of the game dialect names, and nothing defines. */
export function addGameSwimmers({ templates }: Options, library: Library, report: ProblemList): void {
  for (const rule of [...library.beacons.valid, ...library.world.valid, ...library.markers.valid]) {
    for (const [index, { Id, Name }] of rule.dialectOf('NPCs') === 'game' ? rule.value.NPCs.entries() : []) {
      const role = Id ?? Name ?? '';
      if (!GAME_SWIMMERS.has(role) || role in templates) continue;
      templates[role] = templateSchema.parse({ moves: ['swim'] });
      const message = `role ${quote(role)} is the game's, and is taken to swim, with the default stats`;
      report.note(rule.at('NPCs', index), 'unknown-role', message, GIVE_ASSETS);
    }
  }
}
