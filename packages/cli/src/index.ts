export { run } from "./run";
export type { Stream, Terminal } from "./terminal";
