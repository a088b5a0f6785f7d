import type { Inspector } from '../../../world/api.ts';
import type { InspectorSettings } from '../../inspector/options.ts';
import { serveSession } from '../../inspector/server.ts';
import type { Session } from '../../inspector/session.ts';
import { say } from '../terminal.ts';

/** Starts the server, and prints its address. */
export async function serve(session: Session, settings: InspectorSettings, name: string): Promise<Inspector> {
  const inspector = await serveSession(session, settings).listening;
  say(`Inspecting ${name}. Open this in a browser; Ctrl+C stops.`);
  process.stdout.write(`${inspector.url}\n`);
  return inspector;
}
