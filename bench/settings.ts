/** What the command line gives every suite. */
export interface Options {
  creatures?: number;
  threads?: number;
  brief?: boolean;
}

/** What a row's process is given. */
export interface Settings {
  creatures: number;
  threads: number;
  brief?: boolean;
}

export interface Result {
  p50: number;
  p99: number;
  creatures: number;
  hash?: string;
  note?: string;
}

/** Measures one row, in a process of its own. */
export type Row = (label: string, settings: { workload: string; [setting: string]: unknown }) => Promise<Result>;
