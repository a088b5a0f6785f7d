import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { folderOf, freePort, type PrivateServer, serverProcess } from './servers.ts';

const bin = folderOf('redis-server');
const given = process.env.TEEMING_REDIS_URL;

/** Whether `redisUrl` works here. Tests that need it use `describe.skipIf(!hasRedis)`. */
export const hasRedis = Boolean(given || bin);
/** Whether `privateRedis` does. */
export const canStartRedis = Boolean(bin);

// A skip in CI would pass for a test that ran.
if (!canStartRedis && process.env.CI) throw new Error('CI needs Redis installed');

/** The server of TEEMING_REDIS_URL, which other tests share and which may not be empty; or else one for this test. */
export async function redisUrl() {
  return given || (await privateRedis()).url;
}

/** An empty server for one test, which may stop it and start it again. It keeps nothing on disk. */
export async function privateRedis(): Promise<PrivateServer> {
  const port = await freePort();
  const command = [join(bin!, 'redis-server'), '--bind', '127.0.0.1', '--port', String(port), '--save', ''];
  const server = serverProcess(`redis://127.0.0.1:${port}`, [...command, '--dbfilename', `teeming-${port}.rdb`], {
    cwd: tmpdir(),
    ready: 'Ready to accept connections',
    signal: 'SIGKILL',
  });
  onTestFinished(() => server.stop());
  await server.start();
  return server;
}
