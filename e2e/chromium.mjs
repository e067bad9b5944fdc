import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

/** Runs a job in the Chromium that CHROMIUM names, or the one on PATH, with its own background traffic off. */
export async function withBrowser(job) {
  const executablePath =
    process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({
    executablePath,
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
    ],
  });
  try {
    return await job(browser);
  } finally {
    await browser.close();
  }
}
