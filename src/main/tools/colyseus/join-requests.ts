/** Colyseus reads a join request of any length, on the thread that ticks, before anyone has been authenticated. */
import type { Router } from '@colyseus/core';

const MAX_BYTES = 64 * 1024;

const refuse = (status: number, error: string): Response =>
  Response.json({ code: status, error }, { status, headers: { connection: 'close' } });

/** The same router, but that it refuses a long join request. */
export function limitJoinRequests(router: Router): Router {
  async function handler(request: Request): Promise<Response> {
    if (!request.body || !request.url.includes('/matchmake/')) return router.handler(request);
    const chunks: Uint8Array[] = [];
    let length = 0;
    try {
      // Cancelling would close the socket before the refusal was sent.
      for await (const chunk of request.body.values({ preventCancel: true })) {
        if ((length += chunk.length) > MAX_BYTES) return refuse(413, `A join request may hold ${MAX_BYTES} bytes`);
        chunks.push(chunk);
      }
    } catch {
      return refuse(400, 'The request was cut short');
    }
    return router.handler(new Request(request, { method: request.method, body: Buffer.concat(chunks) }));
  }
  // Colyseus extends the router with its own routes when it listens.
  const extend = (endpoints: Router['endpoints']): Router => limitJoinRequests(router.extend(endpoints));
  return { ...router, handler, extend } as Router;
}
