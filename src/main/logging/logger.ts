/** Tells the host's logger what a world recovered from. Nothing here affects what happens in the world. */
import { messageOf, printable } from '../../shared/base/text.ts';

/** What comes with each line of the log. Some events add fields of their own. */
export interface LogFields {
  /** The world's `name`. */
  world: string;
  /** What kind of thing happened, such as `workerReplaced`. */
  event: string;
  /** What was thrown, if anything was. pino prints a field of this name with its stack. */
  err?: unknown;
}

/** A pino logger, the console, or anything else with these methods. */
export interface Logger {
  info(fields: LogFields, message: string): unknown;
  warn(fields: LogFields, message: string): unknown;
  error(fields: LogFields, message: string): unknown;
}

/** Warnings of one kind are counted, and not logged, once there have been this many in this time. */
const REPEATS = { count: 5, withinMs: 10_000 };

type Details = Record<string, unknown>;

interface Repeats {
  count: number;
  event: string;
  lastMessage: string;
  timer: NodeJS.Timeout;
}

/** The console would print the fields first, over several lines. */
export function lineOf({ world }: LogFields, message: string): string {
  return `Teeming (${printable(world)}): ${message}`;
}

/** The default. It leaves stdout to the host. */
const toStderr = (fields: LogFields, message: string): void => console.warn(lineOf(fields, message));

export class WorldLogger {
  readonly world: string;
  private readonly host: Logger | undefined;
  private readonly repeats = new Map<string, Repeats>();

  constructor(world: string, host: Logger | undefined) {
    this.world = world;
    this.host = host;
  }

  info(event: string, message: string, details?: Details): void {
    this.write('info', event, message, details);
  }

  /** `kind` tells apart warnings of one event that must not hide each other. */
  warn(event: string, message: string, details?: Details, kind = event): void {
    let repeats = this.repeats.get(kind);
    if (!repeats) {
      const timer = setTimeout(() => this.endRepeats(kind), REPEATS.withinMs).unref();
      this.repeats.set(kind, (repeats = { count: 0, event, lastMessage: message, timer }));
    }
    repeats.lastMessage = message;
    if (++repeats.count <= REPEATS.count) this.write('warn', event, message, details);
  }

  /** For the code that writes files, which knows of no world. */
  readonly warnOfFile = (message: string): void => this.warn('file', message);

  error(event: string, message: string, details?: Details): void {
    this.write('error', event, message, details);
  }

  /** Logs the counts that are still owed. */
  flush(): void {
    for (const kind of this.repeats.keys()) this.endRepeats(kind);
  }

  private endRepeats(kind: string): void {
    const { count, event, lastMessage, timer } = this.repeats.get(kind)!;
    clearTimeout(timer);
    this.repeats.delete(kind);
    const skipped = count - REPEATS.count;
    if (skipped > 0) this.write('warn', event, `${skipped} more like this: ${lastMessage}`, { skipped });
  }

  private write(level: keyof Logger, event: string, text: string, details?: Details): void {
    const { host, world } = this;
    const fields = { world, event, ...details };
    // It may quote a player's key or a script's error, and many loggers print a message as it is.
    const message = printable(text);
    const send = (): unknown => {
      if (!host) return toStderr(fields, message);
      return host === console ? console[level](lineOf(fields, message)) : host[level](fields, message);
    };
    // A logger that throws, or rejects, must not stop the world. Nor must a console that the host has replaced.
    new Promise((resolve) => resolve(send()))
      .catch((error: unknown) => toStderr(fields, `${message} (The logger failed: ${printable(messageOf(error))})`))
      .catch(() => {});
  }
}
