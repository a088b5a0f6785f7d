import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';
import { onTestFinished } from 'vitest';
import { freePort } from './servers.ts';

/** A TCP proxy to a server of this test, on loopback. `url` is the server's, with the proxy's port. */
export async function proxyTo(target: string) {
  const sockets = new Map<Socket, Socket>();
  const port = await freePort();
  let isSilent = false;
  const server = createServer((near) => {
    const far = connect(Number(new URL(target).port), '127.0.0.1');
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.set(from, to);
      from.on('data', (bytes) => to.write(bytes)).on('error', () => {});
      from.on('close', () => isSilent || (sockets.delete(from), to.destroySoon()));
      if (isSilent) from.pause();
    }
  }).listen(port, '127.0.0.1');
  await once(server, 'listening');

  /** Resets every connection, and refuses new ones. */
  function cut() {
    server.close();
    for (const socket of sockets.keys()) socket.destroy();
  }

  /** Carries nothing, and tells neither end, as a lost route does. */
  function silence() {
    isSilent = true;
    for (const socket of sockets.keys()) socket.pause();
  }

  function mend() {
    isSilent = false;
    if (!server.listening) server.listen(port, '127.0.0.1');
    for (const [from, to] of sockets) {
      if (from.destroyed) to.destroySoon();
      from.resume();
    }
  }

  onTestFinished(cut);
  return { url: Object.assign(new URL(target), { port: String(port) }).href, cut, silence, mend };
}
