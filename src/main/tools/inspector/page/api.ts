/** The page's requests. */
import {
  type Control,
  type Frame,
  type FrameQuery,
  type GroundQuery,
  type GroundReport,
  type Match,
  type Mesh,
  type Tile,
  type TileQuery,
  unpackFrame,
  unpackMesh,
  unpackTile,
} from '../../../queries/map/protocol.ts';

/** A connection that died without a word is given up after this long. */
const TIMEOUT_MS = 20_000;
export const NO_ANSWER = 'The world is not answering; trying again';

const token = new URLSearchParams(location.search).get('token');

async function ask(path: string, query: object, method = 'GET'): Promise<Response> {
  const headers: HeadersInit = token === null ? {} : { 'Teeming-Token': token };
  const url = `${path}?q=${encodeURIComponent(JSON.stringify(query))}`;
  const response = await fetch(url, { method, headers, signal: AbortSignal.timeout(TIMEOUT_MS) }).catch(
    (cause: unknown) => {
      throw new Error(NO_ANSWER, { cause });
    },
  );
  // A proxy answers for a server that has gone, with a page of its own.
  if (response.status > 500) throw new Error(NO_ANSWER);
  if (!response.ok) throw new Error(await response.text());
  return response;
}

export async function fetchFrame(query: FrameQuery): Promise<Frame> {
  return unpackFrame(await (await ask('frame', query)).arrayBuffer());
}

export async function fetchTile(query: TileQuery): Promise<Tile> {
  return unpackTile(await (await ask('tile', query)).arrayBuffer());
}

export async function fetchMesh(): Promise<Mesh> {
  return unpackMesh(await (await ask('mesh', {})).arrayBuffer());
}

export async function fetchGround(query: GroundQuery): Promise<GroundReport> {
  return (await (await ask('ground', query)).json()) as GroundReport;
}

export async function fetchMatch(text: string): Promise<Match> {
  return (await (await ask('find', { text })).json()) as Match;
}

export async function sendControl(control: Control): Promise<void> {
  await ask('control', control, 'POST');
}
