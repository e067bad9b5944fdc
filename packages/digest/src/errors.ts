/** A user's file cannot be read or written. The message names the file, the place, the value and the fix. */
export class FileError extends Error {
  override readonly name = "FileError";
}

/** Stored counts are damaged, come from a newer release, or cannot be merged. The message says which. */
export class DigestError extends Error {
  override readonly name = "DigestError";
}
