import type { Socket } from 'node:net';

/** Of each kind. */
export const MAX_CONNECTIONS = 64;

/**
 * Bounds the open connections by dropping old ones, and never by refusing a new one. Those that have yet to make an
 * admitted request have their own limit, so no number of them can shut the operator out.
 */
export class Connections {
  /** The least recently used come first. */
  private readonly unproven = new Set<Socket>();
  private readonly admitted = new Set<Socket>();

  open(socket: Socket): void {
    socket.once('close', () => this.forget(socket));
    keep(this.unproven, socket);
  }

  admit(socket: Socket): void {
    this.forget(socket);
    if (!socket.destroyed) keep(this.admitted, socket);
  }

  private forget(socket: Socket): void {
    this.unproven.delete(socket);
    this.admitted.delete(socket);
  }
}

function keep(sockets: Set<Socket>, socket: Socket): void {
  if (sockets.add(socket).size <= MAX_CONNECTIONS) return;
  const [oldest] = sockets;
  sockets.delete(oldest);
  oldest.destroy();
}
