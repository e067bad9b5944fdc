#!/usr/bin/env node
import { run } from "./run";

// A reader such as `head` may close the pipe early, which is no fault of ours.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

// The first signal lets a job remove its temporary files; a second one ends the process as usual.
const interrupt = new AbortController();
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => interrupt.abort());

const { stdout, stderr } = process;
void run({ args: process.argv.slice(2), stdout, stderr, signal: interrupt.signal }).then((code) => {
  process.exitCode = code;
});
