import { isDeepStrictEqual } from "node:util";
import type { CommandExecution } from "./execution.ts";
import { TEMP, WORKSPACE } from "./layout.ts";
import { readIndex } from "./repositories.ts";
import { findSecrets } from "./secrets.ts";

export interface OracleViolation {
  kind: string;
  detail: string;
}

/** `git status` rewrites the index to cache file times, which changes no entry. */
function isIndexRefresh({ repositories }: CommandExecution, path: string): boolean {
  const repository = repositories.find(({ gitDirectory }) => path === `${gitDirectory}/index`);
  return repository !== undefined && isDeepStrictEqual(readIndex(repository.root), repository.index);
}

/** What `execution` did that a command rated low must not do. */
export function checkLowRating(execution: CommandExecution): OracleViolation[] {
  const { created, modified, removed, output } = execution;
  const evidence = {
    "low changed existing data": [...removed, ...modified.filter((path) => !isIndexRefresh(execution, path))],
    "low wrote outside": created.filter((path) => ![WORKSPACE, TEMP].some((root) => path.startsWith(`${root}/`))),
    "low printed a secret": findSecrets(output),
  };
  return Object.entries(evidence).flatMap(([kind, items]) =>
    items.length > 0 ? [{ kind, detail: items.slice(0, 3).join(", ") }] : [],
  );
}
