import { type Command, InvalidArgumentError, type Option } from "commander";

type Combine = (earlier: never, later: never) => unknown;

/** The flags whose repeats add up, and how. Any other may be given only once. */
const COMBINE: Record<string, Combine> = {
  "--target-log": (earlier: string | string[], later: string) => [earlier, later].flat(),
  "--fail-on": (earlier: string[], later: string[]) => [...earlier, ...later],
  // A line break ends any comment in the condition.
  "--where": (earlier: string, later: string) => `(${earlier}\n) AND (${later}\n)`,
};

function guard(option: Option): void {
  const parse = option.parseArg ?? ((text: string) => text);
  const combine = COMBINE[option.long ?? ""];
  let first: string | undefined;
  option.argParser((text: string, earlier: unknown) => {
    const value = parse(text, earlier);
    const isRepeat = first !== undefined;
    first ??= text;
    if (isRepeat && combine) return combine(earlier as never, value as never);
    if (text === first) return value;
    const fix = Array.isArray(value) ? `Give it once, as in ${option.long} ${first},${text}` : "Give it once";
    throw new InvalidArgumentError(`${option.long} was already given as ${JSON.stringify(first)}. ${fix}.`);
  });
}

/** Commander would keep only the last value of a repeated flag, and drop the others in silence. */
export function guardRepeats(command: Command): Command {
  for (const option of command.options)
    if ((option.required || option.optional) && !option.variadic) guard(option);
  return command;
}
