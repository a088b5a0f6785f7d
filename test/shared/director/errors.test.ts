import { expect, test } from 'vitest';
import { metaEquals, minimumEnemyDistance, notOccupied, outOfSight, SpawnDirector } from '../../../src/director.ts';
import { row } from './support.ts';

const loop: Record<string, unknown> = {};
loop.self = loop;
const at = [0, 0, 0];

test.each<[string, unknown]>([
  ['site.id', { at }],
  ['site.id: there is already', { id: 'taken', at }],
  ['site.at: is required', { id: 'a' }],
  ['site.at[1]', { id: 'a', at: [0, NaN, 0] }],
  ['site.at: Too small', { id: 'a', at: [0] }],
  ['site.at: is 2D', { id: 'a', at: [0, 0] }],
  ['site.sphere: cannot be given with at', { id: 'a', at, sphere: { center: at, radius: 1 } }],
  ['site.sphere.radius', { id: 'a', sphere: { center: at, radius: -1 } }],
  ['site.box.max: must not be below', { id: 'a', box: { min: at, max: [1, -1, 1] } }],
  ['site.box.max: must have as many', { id: 'a', box: { min: at, max: [1, 1] } }],
  ['site.team', { id: 'a', at, team: 7 }],
  ['site.meta', { id: 'a', at, meta: loop }],
  ['site.meta', { id: 'a', at, meta: { when: new Map() } }],
  ['"prioirty"', { id: 'a', at, prioirty: 1 }],
])('a bad site is refused with %s', (message, site) => {
  const director = new SpawnDirector({ sites: row({ taken: 0 }) });
  expect(() => director.addSite(site as never)).toThrow(message);
  expect(() => director.refresh([...row({ taken: 5 }), site as never])).toThrow(message.replace('site.', 'sites[1].'));
  expect(director.sites()).toEqual(row({ taken: 0 }));
});

test.each<[string, unknown]>([
  ['options.tickRate', { tickRate: 0 }],
  ['options.sites', { sites: 'north' }],
  ['options.rules.mode', { rules: { mode: 'safe' } }],
  ['options.rules.respawnSeconds', { rules: { respawnSeconds: -1 } }],
  ['options.rules.weights.seen', { rules: { weights: { seen: -Infinity } } }],
  ['options.canSee: must be a function', { canSee: true }],
  ['options.conditions[0]: must have allows', { conditions: [{ name: 'typo', allow: () => true }] }],
  ['minimumEnemyDistance needs the enemies option', { conditions: [minimumEnemyDistance(1)] }],
  ['outOfSight needs the canSee option', { conditions: [outOfSight()], enemies: () => [] }],
])('bad options are refused with %s', (message, options) => {
  expect(() => new SpawnDirector(options as never)).toThrow(message);
});

test.each<[string, (director: SpawnDirector) => unknown]>([
  ['request.key', (director) => director.choose({ tick: 0 } as never)],
  ['request.tick', (director) => director.choose({ key: 'ada', tick: 1.5 })],
  ['request.team', (director) => director.explain({ key: 'ada', tick: 0, team: 1 as never })],
  ['key: ', (director) => director.queueRespawn('', 0)],
  ['tick: ', (director) => director.advance(NaN)],
  ['dueTick: ', (director) => director.queueRespawnAt('ada', -1)],
  ['id: there is no site', (director) => director.setSiteEnabled('nowhere', true)],
  ['signal: must be one of chosen', (director) => director.on('choosen' as never, () => {})],
  ['notOccupied.blocks', () => notOccupied(-1)],
  ['metaEquals.value', () => metaEquals('zone', {} as never)],
])('a bad call is refused with %s', (message, call) => {
  expect(() => call(new SpawnDirector())).toThrow(message);
});

test.each<[string, object]>([
  ['enemies(): must return a list', { enemies: () => undefined }],
  ['enemies()[1]', { enemies: () => [at, [0, NaN, 0]] }],
  ['occupants()[0]: must be 3 numbers', { occupants: () => [[0, 0]] }],
  ['settle()', { settle: () => ({ x: 0 }) }],
  ['odd.bonus()', { conditions: [{ name: 'odd', bonus: () => NaN }] }],
  ['options.canSee: is needed', { conditions: [{ name: 'shy', allows: (spot: { seen: boolean }) => !spot.seen }] }],
])('a bad answer from the host is refused with %s', (message, options) => {
  const director = new SpawnDirector({ rules: { mode: 'safest' }, sites: row({ a: 0 }), ...options });
  const before = director.save();
  expect(() => director.choose({ key: 'ada', tick: 0 })).toThrow(message);
  expect(director.save()).toEqual(before);
});
