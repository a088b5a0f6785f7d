export { createMirror, type Mirror } from './shared/client/mirror.ts';
export type { FeedEvent, MirrorCreature } from './shared/client/decode.ts';
