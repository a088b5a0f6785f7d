export class WorkerPool {
  close(): Promise<void> {
    throw new Error('not built');
  }
}
export function createPool(_options?: { threads?: number }): WorkerPool {
  throw new Error('not built');
}
