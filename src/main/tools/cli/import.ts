import { counted, printable } from '../../../shared/base/text.ts';
import { settingsOf } from '../../content/load/store-address.ts';
import { parseWorldFile } from '../../content/load/world-file.ts';
import { printProblems } from '../../content/problems/print.ts';
import { isFields } from '../../content/schema/introspect.ts';
import { DatabaseClient } from '../../database/client.ts';
import { examineWithStore } from '../../database/content.ts';
import type { StoredContent } from '../../database/protocol.ts';
import type { WorldOptions } from '../../world/api.ts';

export interface ImportFlags {
  /** In place of the file's own `store`, whose world name it keeps. */
  db?: string;
}

/** `teeming import`: copies a world file's templates, levels and spawn points to a store, and gives the exit status. */
export async function importWorld(path: string, { db }: ImportFlags = {}): Promise<number> {
  const { options: written, origin } = await parseWorldFile(path);
  const given = { ...written, store: storeWith(written.store, db) };
  const { options, errors } = await examineWithStore(given, origin);
  if (errors.length > 0) {
    printProblems({ errors });
    process.stderr.write(`${counted(errors.length, 'error')}; nothing was imported.\n`);
    return 1;
  }
  if (options.store === undefined) {
    process.stderr.write(`error: ${printable(path)} names no store. Say where to import it with --db.\n`);
    return 2;
  }

  // The file's own come first, and the rest are the store's.
  const content: StoredContent = {
    templates: Object.keys(given.templates ?? {}).map((name) => [name, options.templates[name]]),
    levels: (given.levels ?? []).map((experience, i) => [i + 1, experience]),
    spawnPoints: options.spawnPoints.slice(0, given.spawnPoints?.length ?? 0),
  };
  const client = new DatabaseClient(settingsOf(options.store));
  await client.call((calls) => calls.writeContent(content)).finally(() => client.close());
  const templates = counted(content.templates.length, 'template');
  const levels = counted(content.levels.length, 'level threshold');
  const points = counted(content.spawnPoints.length, 'spawn point');
  process.stdout.write(
    `Imported ${templates}, ${levels} and ${points} into ${printable(client.settings.address.label)}\n`,
  );
  return 0;
}

function storeWith(store: WorldOptions['store'], url: string | undefined): WorldOptions['store'] {
  return url === undefined ? store : isFields(store) ? { ...store, url } : url;
}
