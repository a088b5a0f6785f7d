/** Decides who may talk to the inspector. */
import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { isIP, isIPv4 } from 'node:net';
import { hostname } from 'node:os';

/** A request that is not served, and the status to say so with. */
export class HttpError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export function isLoopback(host: string): boolean {
  return host.toLowerCase() === 'localhost' || host === '::1' || (isIPv4(host) && host.startsWith('127.'));
}

/** Throws an `HttpError` unless the request is from our own page, or from a program that is not a browser. */
export function admit({ headers }: IncomingMessage, url: URL, settings: { host: string; token?: string }): void {
  const { token } = settings;
  // Any port will do, since a tunnel may change it.
  const [, bracketed, plain] =
    /^(?:\[([\da-f:.]+)\]|([\w.-]+))(?::\d+)?$/.exec(headers.host?.toLowerCase() ?? '') ?? [];
  const name = bracketed ?? plain ?? '';
  // Another site can point a name of its own at this machine, but cannot be served from our address.
  const isOurs = isIP(name) !== 0 || [settings.host, hostname()].some((own) => own.toLowerCase() === name);
  if (!isLoopback(name) && (isLoopback(settings.host) || !isOurs)) {
    throw new HttpError(403, 'The Host header does not name this server');
  }
  const isForeign = headers.origin !== undefined && headers.origin !== `http://${headers.host}`;
  // A link to the page may be followed from anywhere.
  const site = url.pathname === '/' ? undefined : headers['sec-fetch-site'];
  if (isForeign || site === 'cross-site' || site === 'same-site') {
    throw new HttpError(403, 'Requests from another origin are refused');
  }
  if (token === undefined) return;
  const given = /^Bearer (.+)$/.exec(headers.authorization ?? '')?.[1] ?? url.searchParams.get('token') ?? '';
  if (!timingSafeEqual(digest(given), digest(token))) {
    throw new HttpError(401, 'The token is missing or wrong; open the whole URL that the inspector gave');
  }
}

function digest(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}
