import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { replay } from '../../../../src/index.ts';
import { CURRENT, STORED } from './realm.ts';

const ADVICE =
  'If this change of behaviour is meant, raise SIMULATION_VERSION in src/main/persistence/recording/simulation-version.ts, ' +
  'then run `npx tsx scripts/stored-recording.ts`';

test('the events and hashes are those that were stored for this SIMULATION_VERSION', async () => {
  const { difference, ticks } = await replay(CURRENT, { threads: 0 }).catch((cause: Error) => {
    throw new Error(`${cause.message}. ${ADVICE}`, { cause });
  });
  if (difference) throw new Error(`Tick ${difference.tick} differs in its ${difference.what}. ${ADVICE}`);
  expect(ticks).toBeGreaterThan(300);
});

test.each(readdirSync(STORED).filter((name) => name.endsWith('.rec')))(
  '%s opens, and either matches to its end or says that behaviour has changed',
  async (name) => {
    const { matches, ending, behaviourChanged } = await replay(STORED + name, { threads: 0 });
    expect(matches ? ending === 'whole' : behaviourChanged).toBe(true);
  },
);
