import { checkLog, simulate, tallyLog } from "../../packages/logs/dist/index.js";
import { auditPositionBias } from "../../packages/offpolicy/dist/index.js";
import { covers, decimal, percent } from "./measure.mjs";

/** Logs whose true severity is 1, each with a flaw that a gate should catch or that clicks cannot show. */
export const violations = {
  title: "Flawed logs",
  scenarios: {
    "Shuffled order": { model: "position", shuffle: true },
    "Only feeds with a click": { model: "position", sortNoise: 0.5, minClicks: 1 },
    "Budget of 1 click": { model: "budget" },
    "Stops at scroll depth, undeclared": { model: "position", scrolled: true, base: 0.2, dispersion: 0.4 },
    "Trust bias 0.05": { model: "position", trust: 0.05 },
    "Budget of 2, hidden by unequal readers": { model: "budget", budget: 2, appetite: 1 },
  },
  columns: {
    Refused: percent,
    "Mean form z": (z) => z.toFixed(1),
    "Severity with `--force`": decimal,
    "Its coverage": percent,
  },
  trial(settings, seed) {
    const tally = tallyLog(simulate({ ...settings, feeds: 3000, seed }).log);
    const checks = checkLog({ tally, force: true });
    const { severity } = auditPositionBias({ cells: tally.cells, checks, force: true });
    return [
      Number(severity.status === "refused" || severity.forced === true),
      checks.form.z,
      severity.estimate,
      covers(severity, 1),
    ];
  },
};
