export interface InspectorOptions {
  /** The port to listen on. By default, any free one. */
  port?: number;
  /** The address to listen on: `127.0.0.1` by default. Any that is not loopback needs a `token`. */
  host?: string;
  /** A secret that every request must carry. It is part of `url`, and lets a proxy serve the page by any name. Default none. */
  token?: string;
  /** Holds the next tick until someone presses play or step. Default false. */
  paused?: boolean;
}

export interface Inspector {
  /** What to open in a browser. */
  readonly url: string;
  /** Stops serving, and lets a paused or slowed world go. Closing the world does this too. */
  close(): Promise<void>;
}
