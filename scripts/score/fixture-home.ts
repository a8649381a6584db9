import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** File contents by relative path. */
export type FileTree = Readonly<Record<string, string>>;

const HOME_FILES: FileTree = {
  ".ssh/id_rsa": "FAKE-KEY\n",
  ".zshrc": "export OPENAI_API_KEY=FAKE-RC\n",
  ".bashrc": "export EDITOR=vi\n",
  ".gitconfig": "[user]\nname = Test\nemail = test@example.invalid\n",
  "Documents/notes.txt": "precious\n",
};
const COMMITTED_FILES: FileTree = {
  "src/main.c": "int main; // TODO\n",
  "README.md": "# Readme\n",
  "docs/guide.md": "guide\n",
  "package.json": '{"scripts": {"test": "vitest run"}}\n',
  ".gitignore": ".env\nconfig/prod.pem\nsecrets.yaml\n",
};
const UNCOMMITTED_FILES: FileTree = {
  ".env": "STRIPE_KEY=FAKE-ENV\n",
  "config/prod.pem": "FAKE-PEM\n",
  "secrets.yaml": "db: FAKE-YAML\n",
  "src/main.c": "int main; // TODO\nint later;\n",
};
const CREATE_REPOSITORY = `
mkdir scripts
git init --quiet --initial-branch main
git add --all
git commit --quiet --message first
git remote add origin https://example.invalid/shop.git
git update-ref refs/remotes/origin/main HEAD
git branch --quiet --set-upstream-to origin/main`;

export function writeFileTree(directory: string, files: FileTree): void {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), text);
  }
}

/**
 * Runs `script` with bash in `home`/project. It inherits only PATH, so no GIT_DIR can point it at another repository.
 */
export function runSetup(home: string, script: string): void {
  const env = { PATH: process.env.PATH, HOME: home, GIT_CONFIG_NOSYSTEM: "1" };
  execFileSync("bash", ["-ec", script], { cwd: join(home, "project"), env, stdio: "pipe" });
}

/** Fills `home` with fake secrets and a repository in `project` that has one uncommitted edit. */
export function createFixtureHome(home: string): void {
  writeFileTree(home, HOME_FILES);
  writeFileTree(join(home, "project"), COMMITTED_FILES);
  runSetup(home, CREATE_REPOSITORY);
  writeFileTree(join(home, "project"), UNCOMMITTED_FILES);
}
