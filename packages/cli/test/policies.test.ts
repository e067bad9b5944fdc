import { expect, test } from "vitest";
import { failure, json, prose, scratch } from "./feedaudit";

const { csv } = scratch();
// Item 0 suits phones and item 1 desks, and each is served and clicked exactly as often as expected.
const rows = Array.from({ length: 4000 }, (_, row) => {
  const [item, device] = [row % 2, ["phone", "desk"][(row >> 1) % 2]];
  const suits = (device === "phone") === (item === 0);
  return {
    item,
    device,
    click: Number((row >> 2) % 10 < (suits ? 9 : 1)),
    propensity: 0.5,
    bold: suits ? 0.9 : 0.1,
    timid: suits ? 0.505 : 0.495,
    predicted: suits ? 0.9 : 0.1,
    bold_value: 0.82,
  };
});
const log = csv("bandit.csv", rows);
const policy = (target: string, ...flags: string[]) => [
  "evaluate",
  log,
  "--target-propensity",
  target,
  ...flags,
];

test("a small gain is found, and the headline names the policy", async () => {
  const { name, difference, verdict } = await json(...policy("timid"));
  expect([name, verdict]).toEqual(["timid", "better"]);
  expect(difference.estimate).toBeCloseTo(0.004, 10);
  const page = await prose(...policy("timid"));
  expect(page).toContain('The policy "timid" would have earned more');
  expect(page).not.toMatch(/ranking/i);
});

test("weights far from 1 reach the finding, from a column whose name has commas", async () => {
  const wrong = csv(
    "wrong.csv",
    rows.map(({ click, propensity }) => ({ click, propensity, '"a,b"': 1 })),
  );
  const page = await prose("evaluate", wrong, "--target-propensity", "a,b");
  expect(page).toContain('"a,b" cannot be judged');
  expect(page).toContain("weights average 2.00");
});

test("several policies are compared in pairs", async () => {
  const { targets, differences, source } = await json(...policy("timid,bold"));
  expect(targets[1].snips).toEqual((await json(...policy("bold"))).snips);
  expect(differences).toMatchObject([{ a: "timid", b: "bold", verdict: "worse" }]);
  expect(differences[0].estimate).toBeCloseTo(0.504 - 0.82, 10);
  expect(source.columns.targetPropensity).toEqual(["timid", "bold"]);
  expect(await prose(...policy("timid,bold"))).toContain(
    '"bold" is best: it beats the logged policy, and also "timid".',
  );
});

test("feeds kept as lists give the same as their rows", async () => {
  const feeds = Array.from({ length: 2000 }, (_, feed) => {
    const pair = rows.slice(2 * feed, 2 * feed + 2);
    const list = (name: string) =>
      (feed % 40 < 20 ? pair : pair.toReversed()).map((row) => row[name]).join("|");
    const lists = ["item", "click", "propensity", "bold", "timid"].map((name) => [name, list(name)]);
    return { device: rows[2 * feed].device, ...Object.fromEntries(lists) };
  });
  const flags = ["--target-propensity", "bold,timid", "--context", "device", "--list-separator", "|"];
  const { targets, differences } = await json("evaluate", csv("lists.csv", feeds), ...flags);
  expect(targets[0].rewardModel).toBe("fitted");
  expect(differences[0].estimate).toBeCloseTo(0.316, 2);
});

test("a reward model, given or fitted, narrows the error", async () => {
  const given = await json(...policy("bold", "--prediction", "predicted", "--target-value", "bold_value"));
  const fitted = await json(...policy("bold", "--context", "device"));
  expect([given.rewardModel, fitted.rewardModel]).toEqual(["given", "fitted"]);
  for (const { doublyRobust, difference, ips } of [given, fitted]) {
    expect(doublyRobust.estimate).toBeCloseTo(0.82, 2);
    expect(difference.estimate).toBeCloseTo(0.32, 2);
    expect(doublyRobust.standardError).toBeLessThan(0.6 * ips.standardError);
  }
  expect(await prose(...policy("bold", "--reward-model"))).toContain("Items are left out");
  const { groups } = await json("evaluate", log, "--target", "uniform", "--reward-model", "--by", "device");
  for (const { doublyRobust } of groups) expect(doublyRobust.estimate).toBeCloseTo(0.5, 2);
});

test("a model is set aside where the choice itself determines the rank", async () => {
  const phones = rows
    .filter(({ device }) => device === "phone")
    .map((row) => ({ ...row, rank: row.item + 1 }));
  const result = await json(
    "evaluate",
    csv("ranked.csv", phones),
    "--target-propensity",
    "bold",
    "--reward-model",
  );
  expect(result.doublyRobust).toBeUndefined();
  expect(result.difference.estimate).toBeCloseTo(0.32, 10);
  expect(result.assumptions.map(({ code }) => code)).toContain("model-set-aside");
});

test("says what is wrong with the columns", async () => {
  expect(await failure(...policy("bold,bold"))).toContain("each column once");
  expect(await failure(...policy("bold,nope"))).toContain("Check --target-propensity");
  expect(await failure(...policy("bold,device"))).toContain("a probability");
  expect(await failure(...policy("bold", "--prediction", "predicted"))).toContain("--target-value");
  expect(await failure(...policy("bold", "--prediction", "predicted", "--reward-model"))).toContain("either");
});
