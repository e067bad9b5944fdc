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

/** The flag that sets a library's option, if there is one. */
export type FlagOf = (option: string) => string | undefined;

/** A terminal as the commands see it. */
export interface CommandTerminal extends Terminal {
  flagOf: FlagOf;
  /** Sets the exit code of a command that ran to its end. */
  fail(code: number): void;
}
