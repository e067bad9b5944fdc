// The words and bounds that the file reader and the warehouse query share, so that a table and its file give the same counts.

export const TRUE_WORDS = ["true", "t", "yes", "y"];
export const FALSE_WORDS = ["false", "f", "no", "n"];
/** What exports write for a missing number, in lower case. */
export const BLANK_WORDS = ["", "na", "n/a", "nan", "null", "none", "<na>", "\\n"];

/** The usual names of a column of readers, the likeliest first. */
export const READER_NAMES = [
  "user_id reader_id",
  "user reader user_uuid user_hash user_key",
  "customer_id member_id account_id",
  "visitor_id",
  "client_id",
  "user_pseudo_id anonymous_id anon_id cookie_id",
  "device_id",
];

/** A larger count of clicks on one row is some other number, such as an id. */
export const MAX_CLICKS = 1_000_000;
/** Keeps out infinity and NaN, in engines that have no test for them. */
export const MAX_DISPLAYED = 1e308;

/** The SQL comparison that a display value passes if the row was shown. */
export function shownWhen(minDisplayed: number | undefined): string {
  return minDisplayed === undefined ? "> 0" : `>= ${minDisplayed}`;
}

/** What exports write for a missing id or label. Case counts, since `none` and `Na` may be names. */
export const MISSING_WORDS = ["\\N", "NULL", "null", "NA", "N/A", "<NA>", "#N/A", "NaN", "nan", "None"];

/** From these sizes up, neighbouring whole numbers share one floating-point value. */
export const EXACT_BELOW = { double: 2 ** 53, float: 2 ** 24 };

/** How a whole number looks after passing through a float. Every engine reads these patterns alike. */
export const FLOAT_SPELLINGS = {
  /** `7.0`, `1e+05`, `1.23457E+18`, `1.2345678E7`; but neither `007.0` nor `1234e5`, which no float is written as. */
  any: "^-?((0|[1-9][0-9]*)[.]0+|[0-9]([.,][0-9]+)?[eE][+][0-9]{2}|[1-9][.][0-9]+[eE][0-9]{1,2})$",
  /** A database's `1234567890123456789.00` is exact at any size. With one zero or C's six, it was a float. */
  decimal: "^-?[1-9][0-9]{15,}[.](0{2,5}|0{7,})$",
  /**
   * A spreadsheet's `1.23457E+11` and C's `1.23457e+06` drop digits. R's `1.2e+07`, Java's `1.2345678E7` and NumPy's
   * `7.000000000000000000e+00` keep them all.
   */
  rounded: "^-?[0-9]([.,][0-9]+E|E|[.,][0-9]{4,14}e)[+][0-9]{2}$",
};

/** What labels that differ only in case, spacing, Unicode form or a final full stop have in common. */
export function labelKey(label: string): string {
  const visible = label.normalize("NFKC").replace(/[\u00ad\u200b\ufeff]/g, "");
  // Upper case first, so that ß meets SS.
  return visible.toUpperCase().toLowerCase().replace(/\s+/g, " ").trim().replace(/\.$/, "");
}
