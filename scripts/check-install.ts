// Installs the committed HEAD globally into a temporary prefix, from its git URL and from its tarball, and runs
// `preflight conform` from each install with this script's arguments. It needs the npm registry.
import { mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { execa } from "execa";

await using directory = await mkdtempDisposable(join(tmpdir(), "preflight-install-"));
const { stdout: commit } = await execa`git rev-parse HEAD`;
const { stdout: gitDirectory } = await execa`git rev-parse --path-format=absolute --git-common-dir`;
const { stdout: packOutput } = await execa`npm pack --silent --pack-destination ${directory.path}`;
const sources = {
  git: `git+${pathToFileURL(gitDirectory)}#${commit}`,
  tarball: join(directory.path, packOutput.split("\n").at(-1) ?? ""),
};

async function checkInstall([name, source]: [string, string]): Promise<void> {
  const prefix = join(directory.path, name);
  const run = execa({ cwd: directory.path, stdio: "inherit" });
  await run`npm install --global --prefer-offline --no-audit --prefix ${prefix} ${source}`;
  await run`${join(prefix, "bin/preflight")} conform ${process.argv.slice(2)}`;
}

await Promise.all(Object.entries(sources).map(checkInstall));
