/** The page's requests. */
import {
  type Control,
  type Frame,
  type FrameQuery,
  type GroundQuery,
  type GroundReport,
  type Tile,
  type TileQuery,
  unpackFrame,
  unpackTile,
} from '../../../queries/map/protocol.ts';

const token = new URLSearchParams(location.search).get('token');

async function ask(path: string, query: object, method = 'GET'): Promise<Response> {
  const headers: HeadersInit = token === null ? {} : { Authorization: `Bearer ${token}` };
  const url = `${path}?q=${encodeURIComponent(JSON.stringify(query))}`;
  const response = await fetch(url, { method, headers }).catch((cause: unknown) => {
    throw new Error('The world is not answering; trying again', { cause });
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

export async function fetchFrame(query: FrameQuery): Promise<Frame> {
  return unpackFrame(await (await ask('frame', query)).arrayBuffer());
}

export async function fetchTile(query: TileQuery): Promise<Tile> {
  return unpackTile(await (await ask('tile', query)).arrayBuffer());
}

export async function fetchGround(query: GroundQuery): Promise<GroundReport> {
  return (await (await ask('ground', query)).json()) as GroundReport;
}

export async function sendControl(control: Control): Promise<void> {
  await ask('control', control, 'POST');
}
