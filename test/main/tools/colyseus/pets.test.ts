import { expect, test } from 'vitest';
import { pinoLog } from '../../../support/log.ts';
import { onBoth, query } from '../../persistence/store/support.ts';
import { AT, caughtUp, FIELD, openZones } from './support.ts';

const KENNEL = { templates: { Dog: { regenPerSecond: 0 }, Cat: {} } };
const pet = (template, more?) => ({ type: 'spawn', template, at: AT, owner: 'ada', ...more });

async function creaturesOf(room, client) {
  await caughtUp(room, client);
  return room.world.creatures();
}

onBoth((fresh) => {
  test('a pet travels with its owner as it is, and one that was told to stay stays', async () => {
    const { join, rooms, errors } = await openZones(KENNEL, { store: await fresh() });
    const [, bo] = [await join('ada'), await join('bo')];
    const { world } = rooms.east;
    world.send(pet('Dog', { name: 'Rex', with: { health: 300 } }));
    world.send({
      type: 'setCreature',
      creature: { source: 'Rex' },
      health: 120,
      stance: 'passive',
      stats: { bark: 3 },
    });
    world.send(pet('Cat', { name: 'Tom' }));
    world.send({ type: 'setCreature', creature: { source: 'Tom' }, stance: 'stay' });
    await rooms.east.travel('ada', 'west', [20.5, 64, 20.5]);
    expect(await creaturesOf(rooms.east, bo)).toMatchObject([{ template: 'Cat' }]);

    const rex = { source: 'Rex', owner: 'ada', health: 120, maxHealth: 300, stance: 'passive', stats: { bark: 3 } };
    const ada = await join('ada', 'west');
    expect(await creaturesOf(rooms.west, ada)).toMatchObject([rex]);
    expect([...ada.creatures.values()]).toMatchObject([{ template: 'Dog', health: 120 }]);
    await rooms.west.travel('ada', 'east');
    expect(await creaturesOf(rooms.east, await join('ada'))).toMatchObject([{ template: 'Cat', owner: 'ada' }, rex]);
    expect(errors).toEqual([]);
  });
});

test('a pet keeps its id while its owner is away and its zone closes, and a dead one stays dead', async () => {
  const { join, rooms } = await openZones(KENNEL);
  const ada = await join('ada');
  for (const template of ['Dog', 'Cat']) rooms.east.world.send(pet(template));
  const [dog, cat] = await creaturesOf(rooms.east, ada);
  await rooms.east.world.flush();
  rooms.east.world.send({ type: 'kill', creature: cat.id });
  await rooms.east.disconnect();
  const again = await join('ada');
  const pets = (await creaturesOf(rooms.east, again)).filter(({ state }) => state !== 'dead');
  expect(pets).toMatchObject([{ id: dog.id, owner: 'ada' }]);
});

test('a pet that a zone has no template for waits in the store, and comes back in the next', async () => {
  const { logger, of } = pinoLog();
  const zones = { east: { world: { ...FIELD, ...KENNEL }, entrance: AT }, west: { world: FIELD, entrance: AT } };
  const { join, rooms } = await openZones({}, { zones, logger });
  await join('ada');
  rooms.east.world.send(pet('Dog'));
  await rooms.east.travel('ada', 'west');
  const ada = await join('ada', 'west');
  expect(await creaturesOf(rooms.west, ada)).toEqual([]);
  expect(of('petWaits')).toMatchObject([{ world: 'west', player: 'ada' }]);
  await rooms.west.travel('ada', 'east');
  expect(await creaturesOf(rooms.east, await join('ada'))).toMatchObject([{ template: 'Dog' }]);
});

test('a row of pets that cannot be read is logged, keeps nobody out, and is left as it is', async () => {
  const { logger, of } = pinoLog();
  const { join, rooms, store } = await openZones(KENNEL, { logger });
  await join('bo');
  await query(store, `insert into player_places (player, zone, pets) values ('ada', 'east', '[{"templat":"Dog"}]')`);
  await join('ada');
  await rooms.east.travel('ada', 'west');
  expect(of('petWaits')[0].msg).toMatch(/pets of ada.*templat/s);
  expect(await query(store, "select pets from player_places where player = 'ada'")).toEqual([
    { pets: '[{"templat":"Dog"}]' },
  ]);
});
