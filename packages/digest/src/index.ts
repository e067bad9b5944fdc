export { decodeDigest } from "./codec/decode";
export type { Digest, DigestNote, DigestSource, Recipe } from "./codec/digest";
export { encodeDigest } from "./codec/encode";
export { mergeDigests, type Shards } from "./codec/merge";
export type { CountGroup, PropensityCells } from "./counts/group";
export type { ViewpointCounts } from "./counts/viewpoints";
export { DigestError, FileError } from "./errors";
export { decodeNpz } from "./npz/decode-npz";
