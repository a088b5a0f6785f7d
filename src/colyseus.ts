import './main/threads/refuse-bundle.ts';
// For the inspector, which a zone's world can start too.
import './index.ts';

export { defineZones } from './main/tools/colyseus/define.ts';

export type { ZonesOptions } from './main/tools/colyseus/options.ts';
export type { ZoneUpdate } from './main/tools/colyseus/protocol.ts';
export type { ZoneRoom } from './main/tools/colyseus/zone-room.ts';
