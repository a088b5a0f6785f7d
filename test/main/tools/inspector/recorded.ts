import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { RecordingSession } from '../../../../src/main/tools/inspector/recording.ts';
import { stage } from '../../../support/world.ts';
import { folderOf } from '../../content/load/support.ts';
import { served } from './support.ts';

/** A live world that is recorded from tick 10 to tick 60, and has a fault on tick 31. */
export async function recordFault() {
  const { world, run, step } = await stage({
    scripts: [new URL('brittle.js', import.meta.url)],
    templates: { Vase: { script: 'brittle' }, Ox: {} },
    spawnPoints: [
      { name: 'a shelf', template: 'Vase', at: [0, 64, 0] },
      { name: 'field', template: 'Ox', at: [0, 64, 0], radius: 30, count: 20 },
    ],
  });
  await run(10);
  const path = join(folderOf({}), 'live.rec');
  const recorder = await world.record(path);
  const places = new Map<number, unknown>();
  const note = (tick: number) => void places.set(tick, world.creature(5)!.at);
  await run(20, note);
  await step({ type: 'tell', creature: { source: 'a shelf' }, name: 'boo' });
  await run(29, note);
  await recorder.stop();
  return { path, places };
}

export async function openRecording(path: string, scripts?: string[]) {
  const session = await RecordingSession.open(path, { threads: 0, scripts });
  onTestFinished(() => session.close());
  return { session, ...(await served(session)) };
}
