/** Decides who may talk to the inspector. */
import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { isIPv4 } from 'node:net';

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
export function admit(headers: IncomingHttpHeaders, url: URL, token: string | undefined): void {
  // A browser never adds a token by itself, so no other site can have it sent, whatever name or proxy it goes through.
  if (token !== undefined) return checkToken(headers, url, token);
  // Another site can point a name of its own at this machine. Any port will do, since a tunnel may change it.
  const [, bracketed, plain] = /^(?:\[([\da-f:.]+)\]|([\w.-]+))(?::\d+)?$/i.exec(headers.host ?? '') ?? [];
  if (!isLoopback(bracketed ?? plain ?? '')) {
    throw new HttpError(
      403,
      'The Host header is not loopback. To reach the inspector by another name, give it a token',
    );
  }
  // A link to the page may be followed from anywhere.
  const isLink = url.pathname === '/' && headers.origin === undefined;
  if (!isLink && isFromAnotherSite(headers)) throw new HttpError(403, 'Requests from another origin are refused');
}

function isFromAnotherSite({ origin, host, ...headers }: IncomingHttpHeaders): boolean {
  // The browser's own word, which no page can forge, and which holds behind a proxy.
  const site = headers['sec-fetch-site'];
  if (site !== undefined) return site !== 'same-origin' && site !== 'none';
  if (origin === undefined) return false;
  return ![host, headers['x-forwarded-host']].includes(origin.replace(/^https?:\/\//, ''));
}

function checkToken(headers: IncomingHttpHeaders, url: URL, token: string): void {
  // The page uses a header of its own, which leaves `Authorization` to a proxy's login.
  const bearer = /^Bearer (.+)$/.exec(headers.authorization ?? '')?.[1];
  const given = headers['teeming-token'] ?? url.searchParams.get('token') ?? bearer ?? '';
  if (!timingSafeEqual(digest(String(given)), digest(token))) {
    throw new HttpError(401, 'The token is missing or wrong; open the whole URL that the inspector gave');
  }
}

function digest(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}
