import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Options } from "tsup";

// With "license" in this name, pnpm would not add our own LICENSE to the tarball.
const NOTICES = "THIRD-PARTY-NOTICES.txt";
const DIVIDER = `\n\n${"-".repeat(80)}\n\n`;

/** The notices that one bundled file brings: its package's licence, or what a sibling already bundles. */
function noticesOf(input: string): string[] {
  const library = input.match(/^.*node_modules\/(@[^/]+\/[^/]+|[^/]+)/);
  if (library) {
    const [folder, name] = library;
    const licence = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
    if (licence === undefined) throw new Error(`${name} is bundled, but has no licence file to pass on.`);
    return [`${name.split("/")[0]}\n\n${readFileSync(join(folder, licence), "utf8").trim()}`];
  }
  const ofSibling = join(input, "..", NOTICES);
  return existsSync(ofSibling) ? readFileSync(ofSibling, "utf8").split(DIVIDER) : [];
}

/** Ships the licences of the libraries that a build bundles, as their terms ask. */
export const bundledLicences: NonNullable<Options["esbuildPlugins"]>[number] = {
  name: "bundled-licences",
  setup(build) {
    build.onEnd(({ metafile }) => {
      const notices = new Set(Object.keys(metafile?.inputs ?? {}).flatMap(noticesOf));
      if (notices.size === 0) return;
      mkdirSync("dist", { recursive: true });
      writeFileSync(join("dist", NOTICES), [...notices].sort().join(DIVIDER));
    });
  },
};
