import { BLANK_WORDS, EXACT_BELOW, FLOAT_SPELLINGS, MISSING_WORDS } from "@feedaudit/digest/internal";
import { countedAsFloat } from "../duckdb/float-ids";
import { literal } from "../duckdb/quote";
import { type Column, ID_MARKS, type IdMark } from "../files/table";
import { isBlank, type Rule, type RuleMaker } from "./value-rules";

/** What a column of ids or labels may hold. */
interface IdSettings {
  /** An empty value, or a word such as `NULL`, is a value like any other. */
  mayBeEmpty?: boolean;
  /** It names a group, whose `1.0` may be a version. */
  keepsSpelling?: boolean;
  /** Words that are real here, though they usually mean "missing". */
  listed?: readonly string[];
}

const LONGEST_MISSING = Math.max(...MISSING_WORDS.map((word) => word.length));

function missingWords({ mayBeEmpty, listed }: IdSettings): string[] {
  return mayBeEmpty ? [] : MISSING_WORDS.filter((word) => !listed?.includes(word));
}

/** Why an id was refused, and what to do about it. */
function expectedId(value: string | null, { listed }: IdSettings): string {
  const text = value?.trim() ?? "";
  if (text !== "" && !MISSING_WORDS.includes(text)) {
    return (
      "an id with all its digits. This one was rounded by a spreadsheet or a floating-point type, so different ids " +
      "may have become one. Export the column again from its source, as text"
    );
  }
  const fix = "Fill it in, or leave the row out with `where`";
  if (text === "") return `a value. ${fix}`;
  return `a value, and exports write this for a missing one. ${fix}. If it is a real name, rename it${listed ? " or list it in `viewpoints`" : ""}`;
}

/** A float as text, or null where it may stand for several ids. */
function fromFloat(float: string, limit: string | number, fraction: string): string {
  return `CASE WHEN abs(${float}) < ${limit} THEN
    CASE WHEN ${float} = trunc(${float}) THEN ${float}::BIGINT::VARCHAR ELSE ${fraction} END END`;
}

/** The slow way, for the few texts that need more than a glance. */
function fromOddText({ name }: Column, raw: string, missing: readonly string[]): string {
  const text = "trimmed";
  const matches = (spelling: keyof typeof FLOAT_SPELLINGS): string =>
    `regexp_matches(${text}, '${FLOAT_SPELLINGS[spelling]}')`;
  const float = `TRY_CAST(${text} AS DOUBLE)`;
  const id = `CASE WHEN ${isAmong(text, missing)} THEN NULL WHEN NOT ${matches("any")} THEN ${text}
    WHEN ${countedAsFloat(name, text)} THEN NULL
    WHEN ${matches("decimal")} THEN split_part(${text}, '.', 1)
    WHEN NOT ${matches("rounded")} THEN ${fromFloat(float, EXACT_BELOW.double, text)} END`;
  // DuckDB works out a repeated expression for every row, even from a branch that none takes. A lambda names it once.
  const anySpelling = `list_transform([trim(${raw}, ' ')], lambda ${text}: ${id})[1]`;
  // A data frame writes a whole column as 7.0, which is worth a short cut.
  return `CASE WHEN NOT regexp_matches(${raw}, '^[1-9][0-9]{0,14}[.]0$') THEN ${anySpelling}
    WHEN NOT ${countedAsFloat(name, raw)} THEN split_part(${raw}, '.', 1) END`;
}

/** DuckDB would turn `IN` or `list_contains` into a join, and work it out for every row. */
export function isAmong(text: string, words: readonly string[]): string {
  return words.length === 0
    ? "false"
    : `(list_position([${words.map(literal).join(", ")}], ${text}) IS NOT NULL)`;
}

function anyOf(conditions: (string | false)[]): string {
  return conditions.filter(Boolean).join(" OR ") || "false";
}

/** An id as text without padding, alike in every format. It is null where the id is missing or was rounded. */
function textFrom(column: Column, raw: string, settings: IdSettings, marks: readonly IdMark[]): string {
  const { mayBeEmpty, keepsSpelling } = settings;
  const orEmpty = (text: string, isEmpty = `${raw} IS NULL`): string =>
    mayBeEmpty ? `CASE WHEN ${isEmpty} THEN '' ELSE ${text} END` : text;
  const plain = `${raw}::VARCHAR`;
  if (column.kind === "float") {
    const limit = `CASE typeof(${raw}) WHEN 'FLOAT' THEN ${EXACT_BELOW.float} ELSE ${EXACT_BELOW.double} END`;
    const text = fromFloat(raw, limit, plain);
    return orEmpty(keepsSpelling ? `coalesce(${text}, ${plain})` : text, isBlank(column, raw));
  }
  if (column.kind !== "text") {
    // A decimal type is exact at any size.
    const whole = `CASE WHEN prefix(typeof(${raw}), 'DECIMAL') THEN regexp_replace(${plain}, '[.]0+$', '') ELSE ${plain} END`;
    return orEmpty(column.kind === "other" ? whole : plain);
  }
  // Few ids are padded, and looking for a space is much faster than trimming, or than looking at the ends.
  const isPadded =
    marks.includes(" ") && `(contains(${raw}, ' ') AND (prefix(${raw}, ' ') OR suffix(${raw}, ' ')))`;
  if (keepsSpelling) return orEmpty(`CASE WHEN ${isPadded} THEN trim(${raw}, ' ') ELSE ${raw} END`);
  const missing = missingWords(settings);
  const hasFloatMark = anyOf(marks.map((mark) => mark !== " " && `contains(${raw}, '${mark}')`));
  // A comparison reads only the first bytes. Signs sort below "0", and letters above ":".
  const isOdd = anyOf([
    isPadded,
    `(${raw} < ':' AND (${hasFloatMark}))`,
    `(strlen(${raw}) <= ${LONGEST_MISSING} AND (${raw} > ':' OR ${raw} < '0') AND ${isAmong(raw, missing)})`,
  ]);
  return orEmpty(`CASE WHEN ${isOdd} THEN ${fromOddText(column, raw, missing)} ELSE ${raw} END`);
}

/**
 * A 64-bit key for a text. DuckDB's hash alone will not do: it carries a change only towards the end of each
 * 8 bytes, and gives a million ids like `user-001-req-001` just 865,504 values. Hashing the text again, moved
 * along by four bytes, covers the bytes that the first hash is weak on.
 */
function keyOfText(text: string, { mayBeEmpty }: { mayBeEmpty: boolean }): string {
  return `CASE WHEN strlen(${text}) > 8 THEN hash(${text}, concat('....', ${text}))
    WHEN strlen(${text}) >= ${mayBeEmpty ? 0 : 1} THEN hash(${text}) END`;
}

/** An id as its text. */
export function textRule(column: Column, settings: IdSettings = {}): Rule {
  return {
    parse: (raw, marks = ID_MARKS) => textFrom(column, raw, settings, marks),
    check: (text) => (settings.mayBeEmpty ? text : `nullif(${text}, '')`),
    expected: (value) => expectedId(value, settings),
  };
}

/** An id as a 64-bit key. With `asInteger`, which every file must then use, it is its own key. */
export function keyRule(column: Column, settings: IdSettings & { asInteger?: boolean } = {}): Rule {
  const { mayBeEmpty = false, asInteger } = settings;
  const { parse, expected } = textRule(column, settings);
  if (asInteger && !mayBeEmpty) return { parse: (raw) => `${raw}::BIGINT`, expected };
  return { parse, check: (text) => keyOfText(text, { mayBeEmpty }), expected };
}

/** SQL for whether a row has no id or label, in any of the ways that exports say so. */
export function isMissing({ sql }: Column, settings: IdSettings = {}): string {
  return isAmong(`coalesce(trim(${sql}::VARCHAR, ' '), '')`, ["", ...missingWords(settings)]);
}

/** One key for several, null if any is. Keys are combined and texts never joined, so `a`, `bc` is not `ab`, `c`. */
export function combinedKey(keys: readonly string[]): string {
  if (keys.length === 1) return keys[0];
  return `CASE WHEN ${keys.map((key) => `${key} IS NOT NULL`).join(" AND ")} THEN hash(${keys.join(", ")}) END`;
}

/** A key in 32 bits. Only keys made from texts are alike in every format. */
export function shortHash(key: string): string {
  return `(${key} >> 32)::UINTEGER`;
}

/** The length of the longest word for a missing value. Longer ids are spared the search for one. */
const BLANK_LENGTH = Math.max(...BLANK_WORDS.map((word) => word.length));

/** A reader's id as a hash from 1 up, or 0 for none. `NULL` and its like would otherwise be one very busy reader. */
export const readerRule: RuleMaker = (_, column) => ({
  ...textRule(column, { mayBeEmpty: true }),
  check: (text) =>
    `CASE WHEN ${text} IS NULL THEN NULL WHEN CASE WHEN strlen(${text}) <= ${BLANK_LENGTH} THEN ${isBlank({ ...column, kind: "text" }, text)} END
     THEN 0::UINTEGER ELSE greatest(${shortHash(keyOfText(text, { mayBeEmpty: true }))}, 1::UINTEGER) END`,
});
