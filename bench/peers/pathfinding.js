/**
 * PathFinding.js on the Moving AI scenarios, with diagonal moves that cut no corner and the octile heuristic.
 *
 * A search spoils its grid, so its README says to clone the grid for each. With `clones: false` the grid is wiped off
 * the clock instead, which no user gets for free, and leaves the search alone. It does less than `findPath`: it knows
 * no heights, checks no arguments and has no edits to watch for. Both give every cell of the path.
 */
import PF from 'pathfinding';
import { readMap } from '../data.js';
import { scenariosOf, timeSearches } from '../searches.js';

export async function measure({ map, finder: name, clones, brief }) {
  const grid = new PF.Grid(readMap(map).map((row) => Array.from(row, (cell) => +(cell === '#'))));
  const finder = new PF[name]({
    diagonalMovement: PF.DiagonalMovement.OnlyWhenNoObstacles,
    heuristic: PF.Heuristic.octile,
  });
  const search = ({ from, to }) =>
    PF.Util.pathLength(finder.findPath(from[0], from[2], to[0], to[2], clones ? grid.clone() : grid));
  const searchAll = (list) => timeSearches(list, search, clones ? undefined : () => wipe(grid));
  const { scenarios, warmUp } = scenariosOf(map, brief);
  for (let i = 0; i < warmUp.rounds; i++) await searchAll(warmUp.scenarios);
  return searchAll(scenarios);
}

function wipe({ nodes }) {
  for (const row of nodes) {
    for (const node of row) {
      if (!node.opened) continue;
      node.opened = node.closed = false;
      node.h = 0;
      node.parent = undefined;
    }
  }
}
