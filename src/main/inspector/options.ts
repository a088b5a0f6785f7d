export interface InspectorOptions {
  port?: number;
  host?: string;
  token?: string;
  paused?: boolean;
}
export interface Inspector {
  readonly url: string;
  close(): Promise<void>;
}
