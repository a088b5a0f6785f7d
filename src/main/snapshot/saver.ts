import type { Inside } from '../inside.ts';
export class Saver {
  constructor(_inside: Inside) {}
  save(_path?: string): Promise<Uint8Array | void> {
    throw new Error('not built');
  }
}
