import { join } from 'node:path';
import { encodeEntry, type Header } from '../../../../src/main/persistence/recording/format.ts';
import { readEntries } from '../../../../src/main/persistence/recording/reader.ts';
import { RecordingWriter } from '../../../../src/main/persistence/recording/writer.ts';
import { stage } from '../../../support/world.ts';
import { folderOf } from '../../content/load/support.ts';
import { playRealm, REALM } from './realm.ts';

export const scratch = (name = 'run.rec') => join(folderOf({}), name);

export async function recordRealm(ticks: number) {
  const path = scratch();
  const { world } = await stage(REALM);
  await world.record(path);
  const events = await playRealm(world, ticks);
  await world.close();
  return { path, events, hash: world.hash() };
}

/** A sound copy of a recording, with each entry in a block of its own. `edit` changes a header in place. */
export async function rewritten(path: string, edit: (header: Header) => void = () => {}) {
  const entries = [];
  for await (const { header, bytes } of readEntries(path)) {
    edit(header);
    entries.push(encodeEntry(header, bytes));
  }
  const copy = scratch();
  const writer = new RecordingWriter(copy, () => {});
  await writer.begin(Promise.resolve(entries));
  await writer.close();
  return copy;
}
