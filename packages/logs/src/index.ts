export { InputError, LimitError } from "./errors";
export { type Log, MAX_RANK } from "./log";
export type { Assumption, Interval, Refusal } from "./result";
export type { Cells, FeedProfiles, FormCounts, Tally } from "./tally/tally";
