import { normalize } from "node:path";
import type { Command } from "commander";
import type { FlagOf } from "../terminal";

/** Looks among the flags of these commands. */
export function flagAmong(commands: readonly Command[], option: string): string | undefined {
  return commands.flatMap(({ options }) => options).find((each) => each.attributeName() === option)?.long;
}

const STRING = /"(?:[^"\\]|\\.)*"/.source;
/** How libraries, and SQL, quote the user's text. */
const QUOTED = `${STRING}|(?<= )'[^']*'`;
const VALUE = `${STRING}|\\[${STRING}(?:, ?${STRING})*\\]|[\\d.]+`;
/** An option with any value, and the aside by which a pure library points to an option of the reader. */
const OPTION = `\`([a-z][A-Za-z]*)(?:: (${VALUE}))?\`(?:, when reading files)?`;
/** The rest of a path below a folder: up to the file's extension, within one clause. */
const BELOW_FOLDER = /(?:(?![.,:] ).)*?\.[a-z]/.source;

const asPattern = (text: string): string => text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");

/** Paths stand in messages without quotes, so they are known by what was typed. */
function typedPatterns(args: readonly string[]): string[] {
  return args.flatMap((arg) => {
    const typed = arg.replace(/^--[a-z-]+=/, "");
    const inFolder = `(?<!\\S)${asPattern(normalize(`${typed}/`))}${BELOW_FOLDER}`;
    return /[`"']/.test(typed) ? [inFolder, asPattern(typed)] : [inFolder];
  });
}

/** A value as it is typed in a shell. */
function asTyped(json: string): string {
  const text = [JSON.parse(json)].flat().join(",");
  return /^[\p{L}\p{N}_.,:/@+-]+$/u.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/**
 * Libraries name an option as a program writes it, such as `length: "served"`, where the user would type
 * --length served. They name a job by its call, such as `auditFiles`. The user's own text stays as it is.
 */
export function nameFlags(message: string, flagOf: FlagOf, args: readonly string[] = []): string {
  if (!message.includes("`")) return message;
  const pattern = new RegExp([...typedPatterns(args), QUOTED, OPTION].join("|"), "g");
  return message.replace(pattern, (text, option: string = "", value?: string) => {
    const flag = flagOf(option);
    if (flag !== undefined) return value === undefined ? flag : `${flag} ${asTyped(value)}`;
    const job = /^([a-z]+)Files$/.exec(option)?.[1];
    return job === undefined ? text : `\`feedaudit ${job} --json\``;
  });
}

/** A copy of a result, with flags named in every refusal, assumption and note. */
export function withFlagNames<Value>(value: Value, flagOf: FlagOf, args: readonly string[] = []): Value {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return value;
  if (Array.isArray(value)) return value.map((entry) => withFlagNames(entry, flagOf, args)) as Value;
  const fields = Object.entries(value).map(([name, field]) => [
    name,
    name === "message" ? nameFlags(field, flagOf, args) : withFlagNames(field, flagOf, args),
  ]);
  return Object.fromEntries(fields);
}
