/** Flags that are each well formed, but do not add up to a job. */
export class UsageError extends Error {
  override readonly name = "UsageError";
}
