// `npm install --global GIT_URL` prepares a temporary clone in two passes, and each needs a correction. The package's
// `bundleDependencies` make npm finish both before it unpacks any dependency into the directory that is replaced here.
import { execSync } from "node:child_process";
import { existsSync, mkdirSync, unlinkSync } from "node:fs";
import { join } from "node:path";

const { npm_config_global, npm_config_location, npm_config_install_links, _PACOTE_NO_PREPARE_ } = process.env;
const isGlobal = npm_config_global === "true" || npm_config_location === "global";

// These two commands don't use execa, which is not installed yet.
if (isGlobal && _PACOTE_NO_PREPARE_ && npm_config_install_links !== "true") {
  // The first pass inherits `--global`, so it has put a link to the clone where the package is to be unpacked.
  const installDirectory = join(execSync("npm root --global", { encoding: "utf8" }).trim(), "codex-preflight");
  unlinkSync(installDirectory);
  mkdirSync(installDirectory);
} else {
  // For the same reason, the second pass has no dependencies to build with.
  const options = "--global=false --location=project --prefix=. --include=dev --ignore-scripts --no-save --no-audit";
  if (!existsSync("node_modules")) execSync(`npm install ${options}`, { stdio: "inherit" });
  await import("./build.ts");
}
