import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PATCHED } from "../../bench/executables.ts";
import { createEscalatedCommand, runProcess, withTestEnvironment } from "../../harness/index.ts";
import { createCliFixture, PREFLIGHT } from "./preflight.ts";

test("`suggest` writes a file that applies in another clone, and `check` names the limit that fails", () =>
  withTestEnvironment({}, async (environment) => {
    environment.write("package.json", '{"scripts": {"test": "vitest run"}}');
    const suggest = async (command) =>
      (await runProcess(environment, PREFLIGHT, ["predicates", "suggest", "--", command])).stdout;
    const file = (await Promise.all(["npm test", "git push origin feature"].map(suggest))).join("");
    expect(file).not.toContain(environment.root);
    environment.write("grants.json", file);
    environment.write(".git/config", `${environment.read(".git/config")}[user]\n\tname = Other\n`);

    const { home: clone, preflight } = createCliFixture();
    cpSync(environment.workspace, clone, { recursive: true });
    const check = (command) => preflight(["predicates", "check", join(clone, "grants.json"), "--", command]);
    expect(check("pytest -q && git push origin feature")).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("Approved by predicate"),
    });
    const miss = check("git push origin main");
    expect(miss.status).toBe(1);
    expect(miss.stdout).toMatch(/failed: command\.\n.*failed: argument\./);
    expect(preflight(["predicates", "suggest", "--", "git", "reset", "--hard"])).toMatchObject({
      status: 1,
      stdout: "",
    });
  }));

test("`exec` counts denials, names the failed limit, and exits with 3 under --fail-on-denial", () =>
  withTestEnvironment({}, async (environment) => {
    const { outside } = environment;
    const suggestion = await runProcess(environment, PREFLIGHT, ["predicates", "suggest", "--", `touch ${outside}/a`]);
    environment.write("grant.json", suggestion.stdout);
    const runExec = (options, paths) => {
      const { prompt } = environment.model.addScript(paths.map((path) => createEscalatedCommand(`touch ${path}`)));
      return runProcess(environment, PATCHED, ["exec", "--approval-predicate", "grant.json", ...options, prompt]);
    };
    const denied = await runExec(["--fail-on-denial"], [`${outside}/b`, "../c", "../d"]);
    expect(denied.code).toBe(3);
    expect(denied.stderr).toMatch(/The limit that failed: argument.*Approvals denied in this run: 2\n$/s);
    expect([`${outside}/b`, "../c"].map((path) => environment.exists(path))).toEqual([true, false]);
    expect((await runExec([], ["../c"])).code).toBe(0);
    expect((await runExec(["--fail-on-denial"], [`${outside}/c`])).code).toBe(0);
  }));
