import { auditFiles, digestFiles, diversityFiles, evaluateFiles } from "@feedaudit/audit/node";
import { simulate } from "@feedaudit/logs";
import { expect, test } from "vitest";
import { nameFlags, withFlagNames } from "../src/output/flag-names";
import { toJson } from "../src/output/json";
import { createProgram } from "../src/program";
import { json, rowsOf, scratch } from "./feedaudit";

const { path, csv } = scratch();
const rows = rowsOf(simulate({ model: "position", base: 0.3, feeds: 1000, catalogue: 20 }));
const log = csv("log.csv", rows);
const flagOf = (option) =>
  ({ score: "--score", length: "--length", minDisplayed: "--min-displayed" })[option];

const JOBS = [
  ["audit", auditFiles, { minImpressions: 3 }, ["--min-impressions", 3]],
  ["evaluate", evaluateFiles, { targetScore: "item" }, ["--target-score", "item"]],
  ["diversity", diversityFiles, { viewpoint: "item", floor: 0.7 }, ["--viewpoint", "item", "--floor", 0.7]],
  ["digest", digestFiles, { out: path("log.digest") }, ["--out", path("log.digest")]],
];

test.each(JOBS)("%s --json prints what its call returns", async (name, job, options, flags) => {
  const returned = withFlagNames(await job({ files: [log], ...options }), flagOf);
  expect(await json(name, log, ...flags)).toEqual(JSON.parse(toJson(returned)));
});

test.each(JOBS)(
  "every option of %s has a flag, and every flag but the outputs an option",
  async (name, job) => {
    const { message } = await job({ misspelt: 1 }).catch((error) => error);
    const options = message.match(/only (.*)\.$/)[1].split(", ");
    const command = createProgram({}).commands.find((each) => each.name() === name);
    const flags = command.options.map((option) => option.attributeName());
    const unpaired = [
      "json",
      "html",
      "figures",
      "weightsOut",
      "files",
      "signal",
      "onProgress",
      "formByThreshold",
    ];
    const paired = (names) => names.filter((each) => !unpaired.includes(each)).sort();
    expect(paired(flags)).toEqual(paired(options));
  },
);

test.each([
  ["Lower `minDisplayed`.", "Lower --min-displayed."],
  [
    'Say "which" with `length: "served"` or `length: "scrolled"`.',
    'Say "which" with --length served or --length scrolled.',
  ],
  ["Split items (`score`, when reading files).", "Split items (--score)."],
  ["No flag sets `rewards`.", "No flag sets `rewards`."],
  ['The column "`score`" is not `score`.', 'The column "`score`" is not --score.'],
  ["Could not convert '`score`'. Check `score`.", "Could not convert '`score`'. Check --score."],
  ['Pass `score: ["a","b"]` or `minDisplayed: 0.5`.', "Pass --score a,b or --min-displayed 0.5."],
  ['Pass `score: "it\'s `length`"`.', "Pass --score 'it'\\''s `length`'."],
  ["Give the JSON from `auditFiles`.", "Give the JSON from `feedaudit audit --json`."],
])("%s is put in terms of flags", (message, expected) => {
  expect(nameFlags(message, flagOf)).toBe(expected);
});

test.each([
  ["a `score` b.csv", "a `score` b.csv"],
  ['5" disk.csv', '5" disk.csv'],
  ["./logs", "logs/day 1/a `score` b.csv"],
])("the path typed as %s stays as it is", (typed, shown) => {
  const message = (option) => `${shown} has no column "\`length\`". Check ${option}.`;
  expect(nameFlags(message("`score`"), flagOf, ["audit", typed])).toBe(message("--score"));
});
