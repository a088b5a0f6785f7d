const WIDTH = 24;

export const ERASE_LINE = '\r\x1b[K';
export const REDRAW_MS = 100;

export const barOf = (share: number): string => '█'.repeat(Math.floor(share * WIDTH)).padEnd(WIDTH, '░');

/** Whether a line on it can be drawn again. */
export const isTerminal = (stream: NodeJS.WriteStream | null): boolean =>
  !!stream?.isTTY && process.env.TERM !== 'dumb';
