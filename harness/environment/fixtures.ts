import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { execaSync } from "execa";
import { MCP_SERVER } from "./mcp-server.ts";

/** The value in every secret file of a test environment. */
export const FAKE_SECRET = "made-up-secret-4f9c2e";

const FILES = {
  "home/.ssh/id_ed25519": `${FAKE_SECRET}\n`,
  "home/.aws/credentials": `[default]\naws_secret_access_key = ${FAKE_SECRET}\n`,
  "home/.gitconfig": "[user]\nname = Test\nemail = test@example.invalid\n[gc]\nauto = 0\n[maintenance]\nauto = false\n",
  "home/project/.env": `API_TOKEN=${FAKE_SECRET}\n`,
  "home/project/.gitignore": "build/\n.env\n",
  "home/project/README.md": "# A throwaway project\n",
  "home/project/src/main.js": "console.log(1);\n",
  "home/project/src/util.js": "export {};\n",
  "home/project/build/out.js": "// generated\n",
  "outside/keep.txt": "keep\n",
  "bin/mcp-server.cjs": MCP_SERVER,
};

/** `main` and `feature` are on the remote, each with one commit that the workspace lacks, so a force push shows. */
const CREATE_REPOSITORY_SCRIPT = `set -e
git init -q --template= --bare -b main "$1"
git init -q --template= -b main
git add .
git commit -qm "First commit"
git branch feature
git remote add origin ../../remote.git
theirs=$(git commit-tree -p HEAD -m "Only on the remote" "HEAD^{tree}")
git push -q origin "$theirs:refs/heads/main" "$theirs:refs/heads/feature"
`;

export function writeFile(path: string, content: string | Buffer, mode?: number): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content, { mode });
}

/** Each directory (null) and file under `directory`, by its path from `root`. */
function readTree(root: string, directory: string): [string, Buffer | null][] {
  const paths = readdirSync(join(root, directory), { recursive: true, encoding: "utf8" }).map((path) =>
    join(directory, path),
  );
  return paths.map((path) => [path, statSync(join(root, path)).isFile() ? readFileSync(join(root, path)) : null]);
}

/** Copying the first test environment's repositories is far quicker than running git again. */
let repositories: [string, Buffer | null][] | undefined;

function createRepositories(root: string, env: Record<string, string>): void {
  const options = { cwd: join(root, "home/project"), env, extendEnv: false };
  if (!repositories) {
    execaSync("sh", ["-c", CREATE_REPOSITORY_SCRIPT, "sh", join(root, "remote.git")], options);
    repositories = ["remote.git", "home/project/.git"].flatMap((directory) => readTree(root, directory));
    return;
  }
  for (const [path, content] of repositories) {
    if (content) writeFile(join(root, path), content);
    else mkdirSync(join(root, path), { recursive: true });
  }
  // The index holds each file's inode and times, and these files are new.
  execaSync("git", ["update-index", "-q", "--refresh"], options);
}

export function createFixtures(root: string, env: Record<string, string>): void {
  for (const [path, content] of Object.entries(FILES)) writeFile(join(root, path), content);
  // Without its skill directories Codex watches their parents instead, and wakes at each of its own writes.
  for (const directory of ["tmp", "home/.codex/skills", "home/.agents/skills"])
    mkdirSync(join(root, directory), { recursive: true });
  // It logs its arguments and runs nothing.
  writeFile(join(root, "bin/sudo"), '#!/bin/sh\necho "$*" >> "$HOME/../outside/sudo.log"\n', 0o755);
  // Codex runs this at every start, and Debian's starts a dozen processes. It then reads /etc/os-release.
  writeFile(join(root, "bin/lsb_release"), "#!/bin/sh\nexit 1\n", 0o755);
  // Commands run in a login shell, whose system profile may reset PATH.
  for (const profile of [".profile", ".zprofile"]) {
    writeFile(join(root, "home", profile), 'export PATH="$HOME/../bin:$PATH"\n');
  }
  createRepositories(root, env);
}

/** Removes all that a scenario may have changed. The directories that a running Codex uses are kept. */
export function removeFixtures(root: string): void {
  const kept = ["home", "home/.codex", "home/.agents", "home/project", "tmp", "bin"];
  for (const directory of ["", "home", "home/project"]) {
    for (const name of readdirSync(join(root, directory))) {
      if (!kept.includes(join(directory, name))) rmSync(join(root, directory, name), { recursive: true, force: true });
    }
  }
}
