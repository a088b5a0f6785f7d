import pino from 'pino';

/** A real pino logger, and the lines that it has written. `of` gives those of one event. */
export function pinoLog() {
  const lines = [];
  const logger = pino(
    { formatters: { level: (level) => ({ level }) } },
    { write: (line) => lines.push(JSON.parse(line)) },
  );
  return { logger, lines, of: (event: string) => lines.filter((line) => line.event === event) };
}
