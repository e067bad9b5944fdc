import { simulate, tallyLog } from "@feedaudit/logs";
import { expect, test } from "vitest";
import { auditTally, checkTally, InputError } from "../src";
import { auditFiles, digestFiles, diversityFiles, evaluateFiles } from "../src/node";

const JOBS = { auditFiles, digestFiles, diversityFiles, evaluateFiles };

// The file does not exist, so each mistake must be found before it is opened.
test.each([
  ["auditFiles", { alhpa: 0.1 }, "alhpa", "alpha"],
  ["auditFiles", { failon: ["refusal"] }, "failon", "failOn, baseline"],
  ["auditFiles", { maxUnder: 0.1 }, "maxUnder", "no such option"],
  ["auditFiles", { targetRank: "to" }, "targetRank", "no such option"],
  ["auditFiles", { html: "page.html" }, "html", "no such option"],
  ["auditFiles", { files: undefined }, "files", "paths"],
  ["auditFiles", { feed: "session" }, "feed", "a list"],
  ["auditFiles", { alpha: 5 }, "alpha", "between 0 and 1"],
  ["auditFiles", { alpha: "0.1" }, "alpha", "between 0 and 1"],
  ["auditFiles", { minImpressions: 1.5 }, "minImpressions", "whole number"],
  ["auditFiles", { length: "long" }, "length", '"served" or "scrolled"'],
  ["auditFiles", { force: "no" }, "force", "true or false"],
  ["auditFiles", { score: "model", randomised: true }, "score", "`randomised`"],
  ["auditFiles", { click: "a", clickLog: "b.csv" }, "clickLog", "click"],
  ["evaluateFiles", {}, "target", "`targetRank`"],
  ["evaluateFiles", { target: "best" }, "target", '"uniform"'],
  ["evaluateFiles", { target: "uniform", cap: 0 }, "cap", "above 0"],
  ["evaluateFiles", { target: "uniform", targetLog: "to.csv" }, "targetLog", "`target`"],
  ["evaluateFiles", { target: "uniform", targetPropensity: "p" }, "targetPropensity", "`target`"],
  ["evaluateFiles", { targetPropensity: "p", targetRank: "to" }, "targetRank", "`targetPropensity`"],
  ["evaluateFiles", { targetPropensity: "p", force: true }, "force", "`targetPropensity`"],
  ["evaluateFiles", { target: "uniform", severity: 0 }, "severity", "`target`"],
  ["evaluateFiles", { targetRank: "to", targetScore: "s" }, "targetScore", "`targetRank`"],
  ["evaluateFiles", { targetLog: "a.csv,b.csv", targetScore: "r,s,t" }, "targetScore", "one for each"],
  ["evaluateFiles", { targetScore: "s", targetEncoding: "latin1" }, "targetEncoding", "`targetLog`"],
  ["evaluateFiles", { targetScore: "s", severity: 1, exposure: "a.json" }, "severity", "`exposure`"],
  ["evaluateFiles", { targetRank: "to", cap: 5 }, "cap", "`targetRank`"],
  ["evaluateFiles", { targetRank: "to", severity: 1, alpha: 0.1 }, "alpha", "`severity`"],
  ["evaluateFiles", { targetRank: "to", score: "s", randomised: true }, "score", "`randomised`"],
  ["diversityFiles", { severity: 1, score: "model" }, "score", "`severity`"],
  ["diversityFiles", { severity: Number.NaN }, "severity", "a number"],
  ["diversityFiles", { floor: 70 }, "floor", "from 0 to 1"],
  ["diversityFiles", { measure: "gini" }, "measure", '"entropy"'],
  ["diversityFiles", { measure: "rao" }, "viewpoints", "in order"],
  ["diversityFiles", { viewpoints: ["left", "left"] }, "viewpoints", "distinct"],
  ["diversityFiles", { positions: "0,1" }, "positions", "a number for each"],
  ["digestFiles", {}, "out", "a path"],
  ["digestFiles", { out: "x.digest", force: true }, "force", "no such option"],
])("%s rejects %o", async (job, options, argument, words) => {
  const error = await JOBS[job]({ files: ["absent.csv"], ...options }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error).toMatchObject({ argument, message: expect.stringContaining(words) });
  expect(error.message).not.toContain("--");
});

test("a switch that is off conflicts with nothing", async () => {
  const options = { files: ["absent.csv"], severity: 1, force: false, randomised: false, score: undefined };
  await expect(diversityFiles(options)).rejects.toMatchObject({ name: "FileError" });
});

test("an audit of a tally takes only the options that counts can meet", () => {
  const tally = tallyLog(simulate({ model: "position", feeds: 10 }).log);
  expect(() => auditTally({ tally, score: "model" })).toThrow(/^score .*no such option/);
  expect(() => checkTally({ tally, method: "log-ols" })).toThrow(/^method .*no such option/);
  expect(() => auditTally({})).toThrow(/^tally /);
  expect(() => auditTally()).toThrow(InputError);
});
