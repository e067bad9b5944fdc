import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** Runs `setup` statements, then saves each query's result as a folder of part files. */
export function runSpark(folder, { setup, queries }) {
  const job = join(folder, "spark-job.json");
  writeFileSync(job, JSON.stringify({ setup, queries }));
  const script = fileURLToPath(new URL("spark.py", import.meta.url));
  execFileSync("python", [script, job], { cwd: folder, stdio: "inherit" });
  return JSON.parse(readFileSync(join(folder, "spark-job.out"), "utf8"));
}

/** Runs a script in psql, and returns what it printed. */
export function runPostgres(script, flags = []) {
  const options = { input: script, encoding: "utf8", maxBuffer: 2 ** 28 };
  return execFileSync("psql", ["--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1", ...flags], options);
}
