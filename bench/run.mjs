import { cpus, tmpdir, totalmem } from "node:os";
import { join } from "node:path";
import { Command } from "commander";
import { audits, commands, groups, judging, scaling, startUp } from "./commands.mjs";
import { generatedLog } from "./inputs.mjs";
import { library } from "./library.mjs";
import { ranking } from "./ranking.mjs";
import { rerank } from "./rerank.mjs";
import { shapes } from "./shapes.mjs";

const SUITES = {
  audits,
  commands,
  groups,
  judging,
  "start-up": startUp,
  scaling,
  shapes,
  library,
  ranking,
  rerank,
};

const collect = (value, earlier) => [...earlier, value];
const program = new Command("pnpm bench")
  .description("Times feedaudit on logs that it generates, and prints Markdown tables.")
  .addArgument(new Command().createArgument("[suites...]", "all by default").choices(Object.keys(SUITES)))
  .option(
    "--audit-peer <command>",
    "run as `COMMAND LOG`; prints JSON with `severity`; repeatable",
    collect,
    [],
  )
  .option(
    "--rank-peer <command>",
    "run as `COMMAND RELEVANCE SLOTS FLOOR SECONDS`; prints JSON with `status` and `seconds`",
  )
  .option(
    "--rerank-peer <command>",
    "run as `COMMAND OPTIONS_AS_JSON SECONDS`; prints JSON with `engagement` and `seconds`",
  )
  .option("--rows <n>", "rows in a large log; scaling goes to ten times this", Number, 10_000_000)
  .option("--repeats <n>", "runs to take the median of", Number, 5)
  .option("--seed <n>", "another seed gives inputs that nothing was tuned on", Number, 1)
  .option("--folder <path>", "where generated logs are kept between runs", join(tmpdir(), "feedaudit-bench"))
  .parse();

const { auditPeer: auditPeers, ...options } = program.opts();
const log = (kind, rows, format) => generatedLog({ ...options, kind, rows, format });

console.log(
  `Node ${process.version}, ${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB`,
);
for (const [index, command] of auditPeers.entries()) console.log(`Peer ${index + 1}: ${command}`);
for (const name of program.args.length > 0 ? program.args : Object.keys(SUITES)) {
  await SUITES[name]({ ...options, auditPeers, log });
}
