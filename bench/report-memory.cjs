// Preloaded into a timed process, to hand its peak memory to the benchmark.
const { readFileSync, writeSync } = require("node:fs");

/** On Linux, `maxRSS` starts at that of the parent, which may have just generated a large log. */
function peakKilobytes() {
  if (process.platform !== "linux") return String(process.resourceUsage().maxRSS);
  return /VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))[1];
}

if (require("node:worker_threads").isMainThread) process.on("exit", () => writeSync(3, peakKilobytes()));
