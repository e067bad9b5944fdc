/** The part of a Node stream that the commands use. */
export interface Stream {
  write(text: string): unknown;
  isTTY?: boolean;
  columns?: number;
}

/** What was typed, where a command prints, and what interrupts it. */
export interface Terminal {
  args: readonly string[];
  stdout: Stream;
  stderr: Stream;
  signal?: AbortSignal;
}
