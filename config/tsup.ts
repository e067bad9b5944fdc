import type { Options } from "tsup";
import { bundledLicences } from "./bundled-licences";

/** ESM and CommonJS with types. Whatever a package lists under devDependencies is bundled into it. */
export const library: Options = {
  entry: ["src/index.ts"],
  format: ["esm", "cjs"],
  target: "es2023",
  dts: true,
  clean: true,
  esbuildPlugins: [bundledLicences],
};
