import { defineConfig } from "tsup";
import { library } from "../../config/tsup";

export default defineConfig({
  ...library,
  entry: ["src/index.ts", "src/bin.ts"],
  dts: { entry: "src/index.ts" },
  esbuildOptions(options, { format }) {
    // The binary is ESM only.
    if (format === "cjs") options.entryPoints = ["src/index.ts"];
  },
  // An install from git has no registry to fetch the siblings from.
  noExternal: [/^@feedaudit\//],
});
