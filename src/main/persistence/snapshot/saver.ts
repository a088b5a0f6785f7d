import { writeAtomically } from '../../files/atomic-file.ts';
import { anchored } from '../../files/identity.ts';
import { encode } from '../../files/snapshot-container.ts';
import type { Part } from '../../files/snapshot-parts.ts';
import type { WorldInternals } from '../../tick/internals.ts';
import { claimFile } from '../files-in-use.ts';
import { take } from './take.ts';

/** Copies the world at once, so call it between ticks. Without `inputs`, those that are queued are left out. */
export async function snapshotNow(internals: WorldInternals, { inputs }: { inputs: boolean }): Promise<Uint8Array> {
  return Buffer.concat(await piecesNow(internals, inputs));
}

async function piecesNow({ sim, inputs }: WorldInternals, withInputs: boolean, extra: Part[] = []): Promise<Buffer[]> {
  const { parts, release } = take(sim, inputs, withInputs);
  function* all(): Generator<Part> {
    yield* parts;
    yield* extra;
  }
  try {
    return await encode(all());
  } finally {
    release();
  }
}

/** Files are written in the order asked for, and closing the world waits for them. */
export class Saver {
  private readonly internals: WorldInternals;
  private writing: Promise<void> = Promise.resolve();

  constructor(internals: WorldInternals) {
    this.internals = internals;
    internals.observers.add({ close: () => this.writing });
  }

  save(given?: string, extra?: Part[]): Promise<Uint8Array | void> {
    const pieces = this.internals.betweenTicks(() => piecesNow(this.internals, true, extra));
    if (given === undefined) return pieces.then((list) => Buffer.concat(list));
    const path = anchored(given);
    const { allowed } = claimFile(this.internals.sim, { kind: 'snapshot', path });
    const before = this.writing;
    const written = pieces.then(async (list) => {
      await before;
      await allowed
        .then(() => writeAtomically(path, list, this.internals.sim.logger.warnOfFile))
        .catch((cause: NodeJS.ErrnoException) => {
          throw new Error(`${given}: the snapshot could not be written (${cause.code ?? cause.message})`, { cause });
        });
    });
    this.writing = Promise.allSettled([before, written]).then(() => {});
    return written;
  }
}
