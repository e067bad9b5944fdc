// How often each interval holds the truth, on simulated logs. Usage: pnpm coverage [TABLE...] [--runs N]
import { differences } from "./differences.mjs";
import { diversity } from "./diversity.mjs";
import { flaws, sound } from "./flaws.mjs";
import { groups } from "./groups.mjs";
import { printTable, requested } from "./measure.mjs";
import { missing } from "./missing-rows.mjs";
import { plans } from "./plans.mjs";
import { policies } from "./policies.mjs";
import { budget, severity } from "./position-bias.mjs";
import { fitted, rankers } from "./rankers.mjs";
import { clicked, readers } from "./readers.mjs";
import { rerankings } from "./rerankings.mjs";
import { returning } from "./returning.mjs";
import { slates } from "./slates.mjs";

const tables = {
  severity,
  budget,
  policies,
  differences,
  slates,
  rerankings,
  rankers,
  returning,
  fitted,
  sound,
  flaws,
  missing,
  readers,
  clicked,
  plans,
  diversity,
  groups,
};
const names = requested.length > 0 ? requested : Object.keys(tables);
const unknown = names.find((name) => !Object.hasOwn(tables, name));
if (unknown) throw new Error(`No table is named ${unknown}; expected ${Object.keys(tables).join(", ")}.`);
for (const name of names) printTable(tables[name]);
