/** The search box. It takes whatever the page, an event or a log calls a thing by, in any letter case. */
import { type Located, rowPoint } from '../../../shared/base/geometry.ts';
import { LIMITS } from '../../../shared/base/limits.ts';
import { PAGE_BITS } from '../../../shared/tables/creatures/pages.ts';
import { State } from '../../../shared/tables/creatures/states.ts';
import { locate } from '../../content/schema/positions.ts';
import type { Sim } from '../../state/sim.ts';
import { floorsOf } from './floors.ts';
import type { Match } from './protocol.ts';

/** `8`, `#8` or `Thornback #8`. */
const CREATURE = /^(?:(.*)#\s*)?0*([1-9]\d{0,14})$/;
/** What may stand between coordinates: `[1, 2, 3]`, `(1 2)` or `x 1, z 2`. */
const SEPARATORS = /(?:[\s,;:=()[\]]|\b[xyz](?![a-z]))+/i;

const fold = (text: string): string => text.normalize().toLowerCase();

export function find(sim: Sim, typed: string): Match {
  const text = typed.trim();
  const wanted = fold(text);
  const players = sim.roster.byKey;
  const [, before, digits] = CREATURE.exec(text) ?? [];
  // `#8` is always a creature, so that one can be found beside a player whose key is 8.
  if (before === '') return { actor: Number(digits) };
  const player = players.has(text) ? text : firstOf(players.keys(), (key) => key === wanted);
  if (player !== undefined) return { actor: player };
  const named = findSource(sim, text);
  if (named) return named;
  if (digits !== undefined) return { actor: Number(digits) };
  const match = findPlace(sim, text) ?? findOfTemplate(sim, wanted);
  if (match || text === '') return match;
  const partly = firstOf(players.keys(), (key) => key.startsWith(wanted));
  return partly === undefined ? null : { actor: partly };
}

function firstOf(names: Iterable<string>, test: (folded: string) => boolean): string | undefined {
  for (const name of names) if (test(fold(name))) return name;
  return undefined;
}

const placeAt = (sim: Sim, at: Located): Match => ({ place: [at.x, at.z], cut: floorsOf(sim).cutFor(at) });

function findPlace(sim: Sim, text: string): Match {
  const numbers = text.replaceAll('−', '-').split(SEPARATORS).filter(Boolean).map(Number);
  if (!numbers.every((value) => Math.abs(value) <= LIMITS.coordinate)) return null;
  if (numbers.length === 2) return { place: [numbers[0], numbers[1]] };
  return numbers.length === 3 ? placeAt(sim, { x: numbers[0], y: numbers[1], z: numbers[2] }) : null;
}

function findSource(sim: Sim, text: string): Match {
  const { byName } = sim.sources;
  const wanted = fold(text);
  const source = byName.get(text) ?? byName.get(firstOf(byName.keys(), (name) => name === wanted) ?? text);
  const { markers, beacons, suppressors } = sim.state.sources;
  switch (source?.kind) {
    case 'point': {
      const { at, min, max } = source.options;
      return at ? placeAt(sim, locate(at)) : { place: [(min![0] + max![0]) / 2, (min![1] + max![1]) / 2] };
    }
    case 'marker':
      return placeAt(sim, rowPoint(markers.table, source.row));
    case 'beacon':
      return placeAt(sim, rowPoint(beacons.table, source.row));
    case 'suppressor':
      return placeAt(sim, rowPoint(suppressors.table, source.row));
    default:
      return null;
  }
}

/** Any living one. */
function findOfTemplate({ content, state: { creatures, pages } }: Sim, wanted: string): Match {
  const isWanted = content.templates.map((template) => fold(template.name) === wanted);
  if (!isWanted.includes(true)) return null;
  const { template, state } = creatures.hot;
  for (let page = 0; page < pages.table.rows; page++) {
    for (let slot = page << PAGE_BITS; slot < (page << PAGE_BITS) + pages.table.count[page]; slot++) {
      if (isWanted[template[slot]] && state[slot] !== State.dead) return { actor: creatures.at(slot).id };
    }
  }
  return null;
}
