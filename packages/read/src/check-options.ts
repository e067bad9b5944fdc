import { checkOptionNames, InputError } from "@feedaudit/contract";
import { type AlsoRead, KINDS } from "./columns/also-read";
import { type RoleOptions, VALUE_ROLES } from "./columns/roles";
import { isTimeZone, PERIODS, type Period } from "./periods/calendar";
import type { CountOptions, PassOptions, ReadOptions } from "./read-options";

const isText = (value: unknown): boolean =>
  typeof value === "string" && value !== "" && !value.includes("\0");
const isTexts = (value: unknown): boolean => Array.isArray(value) && value.length > 0 && value.every(isText);

type Check = [holds: (value: never) => boolean, expected: string];

const TEXT: Check = [isText, "some text"];
const NAMES: Check = [isTexts, "a list of one or more names"];
const COLUMNS: Check = [
  (names: unknown) => Array.isArray(names) && names.every((name) => typeof name === "string"),
  NAMES[1],
];
const DELIMITER: Check = [
  (text: string) => isText(text) && /^[^"\r\n]$/.test(text),
  "one character, other than a quote or a line break",
];

const CHECKS: Record<keyof ReadOptions, Check> = {
  files: [isTexts, "a list of one or more paths"],
  feed: [(names: string[]) => names?.length === 0 || isTexts(names), "a list of names"],
  item: NAMES,
  ...(Object.fromEntries(VALUE_ROLES.map((role) => [role, TEXT])) as Record<keyof RoleOptions, Check>),
  columns: COLUMNS,
  viewpoints: [
    (labels: string[]) => isTexts(labels) && new Set(labels).size === labels.length,
    "distinct labels",
  ],
  clickedItem: TEXT,
  clickedRank: TEXT,
  clickEvent: TEXT,
  clickLog: TEXT,
  labels: TEXT,
  targetLog: [
    (given: ReadOptions["targetLog"]) =>
      isText(given) ||
      (Array.isArray(given) && isTexts(given.flatMap((file) => [file?.path, file?.column ?? "any"]))),
    "a path, or a list of paths each with its column",
  ],
  targetColumns: COLUMNS,
  targetDelimiter: DELIMITER,
  targetEncoding: TEXT,
  targetListSeparator: TEXT,
  by: TEXT,
  every: [(name: Period) => PERIODS.includes(name), "day, week or month"],
  timeZone: [isTimeZone, "a time zone, such as Europe/Paris or UTC"],
  where: TEXT,
  listSeparator: TEXT,
  delimiter: DELIMITER,
  encoding: TEXT,
  minDisplayed: [(least: number) => Number.isFinite(least) && least >= 0, "a number from 0 up"],
  score: [
    (score: ReadOptions["score"]) => isText(score?.column) && (score?.edges ?? []).every(Number.isFinite),
    "a column, with finite edges if any",
  ],
  alsoRead: [
    (entries: AlsoRead[]) =>
      Array.isArray(entries) &&
      entries.every((entry) => isTexts([entry?.column, entry?.option]) && Object.hasOwn(KINDS, entry.as)),
    "a list of columns, each with its kind and option",
  ],
  signal: [(signal: unknown) => signal instanceof AbortSignal, "an AbortSignal"],
  onProgress: [(callback: unknown) => typeof callback === "function", "a function"],
};

/** The name of every option that `openLog` takes. */
export const OPTION_NAMES = [...Object.keys(CHECKS), "split"] as readonly (keyof CountOptions)[];

const FLAG: Check = [(flag: unknown) => typeof flag === "boolean", "true or false"];

const PASS_CHECKS: Record<keyof PassOptions, Check> = {
  item: CHECKS.item,
  score: CHECKS.score,
  viewpoints: CHECKS.viewpoints,
  alsoRead: CHECKS.alsoRead,
  queryInItem: FLAG,
  severalViewpoints: FLAG,
  itemTexts: FLAG,
  queryTexts: FLAG,
  feedHashes: FLAG,
  ungrouped: FLAG,
  sameItems: FLAG,
};

function checkEach(options: object, checks: Record<string, Check>): void {
  checkOptionNames(options, Object.keys(checks));
  for (const [argument, value] of Object.entries(options)) {
    if (value === undefined) continue;
    const [holds, expected] = checks[argument];
    if (!holds(value as never)) throw new InputError({ argument, value, expected });
  }
}

/** Refuses the options of one pass that are misspelt or malformed. */
export function checkPassOptions(options: PassOptions): void {
  checkEach(options, PASS_CHECKS);
}

/** Parts the options of one pass from those that a log is opened with. */
export function splitOptions(options: ReadOptions & PassOptions): [ReadOptions, PassOptions] {
  const having = (isFlag: boolean): object =>
    Object.fromEntries(
      Object.entries(options).filter(
        ([name]) => (PASS_CHECKS[name as keyof PassOptions] === FLAG) === isFlag,
      ),
    );
  return [having(false) as ReadOptions, having(true)];
}

/** Refuses options that are misspelt, malformed or at odds with each other. */
export function checkOptions(options: ReadOptions): void {
  checkEach({ ...options, files: options.files ?? null }, CHECKS);
  if (options.timeZone !== undefined && options.every === undefined)
    throw new InputError({ argument: "timeZone", value: options.timeZone, expected: "none without `every`" });
  // A file of clicks may hold several events.
  const events = options.clickLog === undefined ? "clickEvent" : "clickLog";
  const [first, second] = (["click", "clickedItem", "clickedRank", events] as const).filter(
    (name) => options[name] !== undefined,
  );
  if (second) {
    throw new InputError({
      argument: second,
      value: options[second],
      expected: `none, since ${first} gives the clicks`,
    });
  }
}
