import type { Inside } from '../inside.ts';
export interface Recorder {
  stop(): Promise<void>;
}
export function startRecording(_inside: Inside, _path: string): Promise<Recorder> {
  throw new Error('not built');
}
