/**
 * The inspector's HTTP server. The page asks for each frame when it is ready for one, so nothing is pushed, and nothing
 * piles up behind a slow browser.
 */
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { hostname } from 'node:os';
import { messageOf } from '../../../shared/base/text.ts';
import type { Inspector, InspectorOptions, World } from '../../world/api.ts';
import { Connections } from './connections.ts';
import { loadDocument } from './document.ts';
import { admit, HttpError } from './guard.ts';
import { checkOptions, type InspectorSettings } from './options.ts';
import { ReadThrottle } from './read-throttle.ts';
import { controlQuery, findQuery, frameQuery, groundQuery, queryOf, tileQuery } from './requests.ts';
import { Session } from './session.ts';

/** A connection that neither sends nor reads for this long is dropped, with whatever was waiting to go to it. */
const STALL_MS = 30_000;
const BINARY = 'application/octet-stream';
const JSON_TYPE = 'application/json';
const TEXT = 'text/plain; charset=utf-8';

type Reply = [type: string, body: string | Uint8Array | undefined];

/** `world.inspect`. */
export async function startInspector(world: World, options?: InspectorOptions): Promise<Inspector> {
  const settings = checkOptions(options);
  // It observes from before the first await, so that no tick slips past `paused` and no `world.close()` is missed.
  const session = new Session(world, { paused: settings.paused, keepsTime: false });
  const { listening, close } = serveSession(session, settings);
  session.onWorldClose = close;
  return listening;
}

/** Closing the server lets the session's world go. */
export function serveSession(
  session: Session,
  settings: InspectorSettings,
): { listening: Promise<Inspector>; close: () => Promise<void> } {
  const throttle = new ReadThrottle(session, () => session.playback.paused);
  const connections = new Connections();
  const loading = loadDocument();

  async function answer(request: IncomingMessage): Promise<Reply> {
    if (!request.url?.startsWith('/')) throw new HttpError(400, 'The path must start with /');
    const url = new URL(`http://inspector${request.url}`);
    admit(request.headers, url, settings.token);
    connections.admit(request.socket);
    const read = <Result>(action: () => Result): Promise<Result | undefined> =>
      throttle.take(action, () => !request.socket.destroyed);
    switch (`${request.method} ${url.pathname}`) {
      case 'GET /':
        return ['text/html; charset=utf-8', (await loading).html];
      case 'GET /frame': {
        const query = queryOf(frameQuery, url);
        return [BINARY, await read(() => session.frame(query))];
      }
      case 'GET /tile': {
        const query = queryOf(tileQuery, url);
        return [BINARY, await read(() => session.map.tile(query))];
      }
      case 'GET /mesh': {
        const bytes = await read(() => session.map.mesh());
        if (bytes === null) throw new HttpError(404, 'The ground is not a mesh');
        return [BINARY, bytes];
      }
      case 'GET /ground': {
        const query = queryOf(groundQuery, url);
        return [JSON_TYPE, await read(() => JSON.stringify(session.map.ground(query)))];
      }
      case 'GET /find': {
        const { text } = queryOf(findQuery, url);
        return [JSON_TYPE, await read(() => JSON.stringify(session.map.find(text)))];
      }
      case 'POST /control':
        session.control(queryOf(controlQuery, url));
        return [TEXT, ''];
      default:
        throw new HttpError(404, 'Not found');
    }
  }

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    // A browser waits for each answer. Whatever sends requests without reading would have them kept for it.
    if (!response.socket) return void request.socket.destroy();
    const [type, body] = await answer(request).catch((error: unknown): Reply => {
      response.statusCode = error instanceof HttpError ? error.status : 500;
      return [TEXT, messageOf(error)];
    });
    response.setHeader('Content-Type', type);
    response.setHeader('Content-Security-Policy', (await loading).policy);
    response.setHeader('Cache-Control', 'no-store');
    response.setHeader('Cross-Origin-Resource-Policy', 'same-origin');
    response.setHeader('Referrer-Policy', 'no-referrer');
    response.setHeader('X-Content-Type-Options', 'nosniff');
    response.end(body);
  }

  const server = createServer((request, response) => void serve(request, response));
  server.on('connection', (socket) => connections.open(socket));
  server.timeout = STALL_MS;
  const binding = loading.then(() => once(server.listen(settings.port, settings.host), 'listening'));
  let closing: Promise<void> | null = null;
  const close = (): Promise<void> => (closing ??= shutDown());

  async function shutDown(): Promise<void> {
    session.release();
    await binding.catch(() => {});
    await new Promise((resolve) => server.close(resolve).closeAllConnections());
  }

  async function listen(): Promise<Inspector> {
    try {
      await binding;
    } catch (error) {
      await close();
      throw inWords(error as NodeJS.ErrnoException, settings);
    }
    if (closing) throw new Error('The world is closed');
    // A connection that could not be accepted must not end the host's process.
    server.on('error', (err) =>
      session.logger.warn('inspector', `The inspector could not accept a connection: ${err.message}`, { err }),
    );
    return { url: urlOf(server.address() as AddressInfo, settings), close };
  }

  return { listening: listen(), close };
}

function inWords(cause: NodeJS.ErrnoException, { host, port }: InspectorSettings): Error {
  if (cause.code === undefined) return cause;
  const reasons: Record<string, string> = {
    EADDRINUSE: 'the port is in use',
    EACCES: 'that is not permitted',
    EADDRNOTAVAIL: 'that is not an address of this machine',
  };
  const reason = reasons[cause.code] ?? cause.message;
  return new Error(`The inspector cannot listen on ${host}, port ${port}: ${reason}`, { cause });
}

function urlOf({ address, port }: AddressInfo, { host, token }: InspectorSettings): string {
  const name = address === '0.0.0.0' || address === '::' ? hostname() : isIPv6(host) ? `[${host}]` : host;
  return `http://${name}:${port}/${token === undefined ? '' : `?token=${encodeURIComponent(token)}`}`;
}
