/** The part of a Node stream that the commands use. */
export interface Stream {
  write(text: string): unknown;
  isTTY?: boolean;
  columns?: number;
}

/** Where a command prints, and what interrupts it. */
export interface Terminal {
  stdout: Stream;
  stderr: Stream;
  signal?: AbortSignal;
}
