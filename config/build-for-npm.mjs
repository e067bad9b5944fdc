import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";

// `npm install git+…` runs this to build the workspace, which only pnpm can do. Under pnpm it does nothing.
if (process.env.npm_execpath?.endsWith("npm-cli.js")) {
  const { packageManager } = JSON.parse(readFileSync("package.json", "utf8"));
  // npm's own settings, such as --global, must not reach the inner install. CI lets pnpm replace node_modules.
  const isNpmState = (name) => /^npm_(?!config_(registry|cache|userconfig|.*proxy|ca))/i.test(name);
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !isNpmState(name)));
  execSync(`npx -y ${packageManager} build`, { stdio: "inherit", env: { ...env, CI: "true" } });
}
