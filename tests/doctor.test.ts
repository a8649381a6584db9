import { resolve } from "node:path";
import { expect, test } from "vitest";
import { runProcess, withTestEnvironment } from "../harness/index.ts";
import { parseAllowRules } from "../src/cli/doctor/saved-rules.ts";

const preflight = resolve("dist/preflight.cjs");

test.concurrent("a valid configuration passes, with a round trip to the reviewer and no model call", () =>
  withTestEnvironment({ reviewer: true }, async (environment) => {
    environment.reviewer.answer = "denied";
    const { code, stdout } = await runProcess(environment, preflight, ["doctor"]);
    expect(stdout).toMatch(/OK +reviewer .*answered "denied"/);
    expect(stdout).toMatch(/OK +predicates/);
    expect(code).toBe(0);
    expect(environment.reviewer.reviews).toHaveLength(1);
    expect(environment.model.requests).toEqual([]);
  }));

test.concurrent("each fault is named with its fix", () =>
  withTestEnvironment({ reviewer: true, settings: { format: "fancy" } }, async (environment) => {
    const first = await runProcess(environment, preflight, ["doctor"]);
    expect(first.stdout).toMatch(/FAIL +settings .*format must be "box" or "plain"/);
    environment.write(`${environment.codexHome}/preflight.toml`, "");
    environment.reviewer.answer = { bash: "echo no key >&2; exit 3" };
    environment.write(
      `${environment.codexHome}/rules/default.rules`,
      'prefix_rule(pattern=["git", "status"])\r\nprefix_rule(pattern=["bash"], decision="allow")',
    );
    await runProcess(environment, preflight, ["install", "--no-trust"]);
    const { code, stdout } = await runProcess(environment, preflight, ["doctor"]);
    expect(stdout).toMatch(/FAIL +reviewer .*exited with code 3[\s\S]*no key\n +Fix: /);
    expect(stdout).toMatch(/FAIL +hook .*untrusted.*\n +Fix: Run: preflight install --trust/);
    expect(stdout).toMatch(/WARN +rules +`bash` is a broad rule.*\n +Fix: Remove or narrow line 2 /);
    expect(stdout).not.toContain("git status");
    expect(code).toBe(1);
  }));

test.concurrent("an inbox with too little time, or that the agent can write, gets a warning", () =>
  withTestEnvironment({}, async (environment) => {
    const runDoctor = async (config) => {
      const reviewer = { approvals_reviewer: "command", approvals_reviewer_command: [preflight, "review", "--inbox"] };
      environment.configure({ config: { ...reviewer, ...config }, settings: { predicates: false } });
      return (await runProcess(environment, preflight, ["doctor"])).stdout;
    };
    const warnings = await runDoctor({ sandbox_workspace_write: { writable_roots: [environment.home] } });
    expect(warnings).toMatch(/WARN +inbox +A person has 90 s.*\n +Fix: Set approvals_reviewer_timeout_ms/);
    expect(warnings).toContain(`The agent can write to ${environment.home},`);
    expect(await runDoctor({ approvals_reviewer_timeout_ms: 600_000 })).toMatch(/OK +inbox +A person has 600 s/);
  }));

test("rule files are read as Codex reads them", () => {
  const source = `# prefix_rule(pattern=["commented"])
prefix_rule(
    pattern = ['git', ["push", "fetch"]],  # two
    justification = "decision = 'forbidden'",
)
prefix_rule(["rm"], "forbidden")
prefix_rule(decision="prompt", pattern=["curl"])
prefix_rule(["npm"], justification="x")
prefix_rule(pattern=[name], decision="allow")`;
  expect(parseAllowRules(source)).toEqual([
    {
      line: 2,
      prefixes: [
        ["git", "push"],
        ["git", "fetch"],
      ],
    },
    { line: 8, prefixes: [["npm"]] },
    { line: 9, prefixes: undefined },
  ]);
});
