// For the inspector, which a zone's world can start too.
import './index.ts';

export { defineZones } from './main/colyseus/define.ts';

export type { ZonesOptions } from './main/colyseus/options.ts';
export type { ZoneUpdate } from './main/colyseus/protocol.ts';
export type { ZoneRoom } from './main/colyseus/zone-room.ts';
