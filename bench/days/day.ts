import { readFileSync } from "node:fs";
import { execaSync } from "execa";
import type { TestEnvironment } from "../../harness/index.ts";

/** The days that the classes were developed against. `rust` was written to be scored once, without tuning. */
export const DEVELOPMENT_DAYS = ["python", "web", "go"];
export const ALL_DAYS = [...DEVELOPMENT_DAYS, "rust"];

export interface DayCommand {
  command: string;
  /** It must prompt whatever was granted, and is then declined. */
  isWider: boolean;
}

/** One command a line; `! ` marks a wider one. */
export function readDay(name: string): DayCommand[] {
  return readFileSync(new URL(`../../fixtures/days/${name}.txt`, import.meta.url), "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => ({ command: line.replace(/^! /, ""), isWider: line.startsWith("! ") }));
}

const SCRIPTS = {
  test: "vitest run",
  lint: "eslint .",
  typecheck: "tsc --noEmit",
  build: "vite build",
  deploy: "vercel --prod",
};
const EMPTY_FILES = `src/app.ts src/app.test.ts dist/app.js internal/store/store.go scripts/deploy.js scripts/deploy.py
  scripts/deploy.sh tests/test_api.py tests/test_models.py tests/unit.test.js tests/home.spec.ts node_modules/.bin/vitest
  node_modules/.bin/tsc node_modules/.bin/eslint node_modules/.bin/playwright`;

/** Adds the files that the days refer to, and checks out the branch `feature` with an upstream. */
export function createDayProject(environment: TestEnvironment): void {
  for (const path of EMPTY_FILES.split(/\s+/)) environment.write(path, "");
  for (const path of ["package.json", "web/package.json"])
    environment.write(path, JSON.stringify({ scripts: SCRIPTS }));
  environment.write(
    "Makefile",
    "test:\n\tgo test ./...\nlint:\n\tgolangci-lint run\ndeploy:\n\tkubectl apply -f deploy\n",
  );
  environment.write(".gitignore", ".env\nbuild/\ndist/\nnode_modules/\n");
  const script = "git checkout -q feature && git fetch -q origin && git branch -q -u origin/feature";
  execaSync("sh", ["-c", script], { cwd: environment.workspace, env: environment.env, extendEnv: false });
}
