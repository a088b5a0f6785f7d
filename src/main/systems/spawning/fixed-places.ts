import { distanceSquared, type Located } from '../../../shared/base/geometry.ts';
import type { Template } from '../../../shared/content/compiled.ts';
import { Place, spacingOf } from '../../../shared/tables/creatures/places.ts';
import type { Sim } from '../../state/sim.ts';

/** Hands out free places to creatures that are about to spawn, and could not step apart afterwards. */
export class FixedPlaces {
  private readonly place: Place;
  private readonly spacing: number;
  /** Those handed out have no claim yet. They are filed by squares that are `spacing` wide. */
  private readonly given = new Map<string, Located[]>();

  constructor({ state, content }: Sim, template: Template) {
    this.place = new Place(state.creatures, content.templates);
    this.place.radius = template.radius;
    this.spacing = spacingOf(template);
  }

  /** Returns false if another has it. */
  take(spot: Located): boolean {
    const { place, spacing, given } = this;
    const keyAt = (dx: number, dz: number): string =>
      `${Math.floor(spot.x / spacing) + dx},${Math.floor(spot.z / spacing) + dz}`;
    const near = [-1, 0, 1].flatMap((dx) => [-1, 0, 1].flatMap((dz) => given.get(keyAt(dx, dz)) ?? []));
    [place.x, place.y, place.z] = [spot.x, spot.y, spot.z];
    if (near.some((other) => distanceSquared(other, spot) < spacing * spacing) || place.isTaken()) return false;
    given.set(keyAt(0, 0), [...(given.get(keyAt(0, 0)) ?? []), spot]);
    return true;
  }
}
