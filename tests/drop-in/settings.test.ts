import { chmodSync, lstatSync, renameSync, rmSync, statSync, symlinkSync } from "node:fs";
import { test } from "vitest";
import { AppServer, createEscalatedCommand, type TestEnvironment, withTestEnvironment } from "../../harness/index.ts";
import { editConfig, PATCHED, readSavedConfig, runOnBothBuilds } from "./compare.ts";

const readConfigText = (environment: TestEnvironment) => environment.read(`${environment.codexHome}/config.toml`) ?? "";

function saveSettings(server: AppServer, values: Record<string, unknown>) {
  const edits = Object.entries(values).map(([keyPath, value]) => ({ keyPath, value, mergeStrategy: "replace" }));
  return server.request("config/batchWrite", { edits, reloadUserConfig: true });
}

test.concurrent("a client's settings are saved and take effect as in stock Codex", async ({ expect }) => {
  const { stock, patched } = await runOnBothBuilds({ config: { log_dir: "logs" } }, async (environment, codex) => {
    const [file, target] = [`${environment.codexHome}/config.toml`, `${environment.home}/dotfile.toml`];
    editConfig(environment, (text) => `# Mine\n${text.replace(/^model = .*/m, "$& # why")}`);
    renameSync(file, target);
    symlinkSync(target, file);
    const server = await AppServer.start(environment, codex);
    const { status } = await saveSettings(server, {
      model: "other",
      "features.memories": true,
      "tui.show_tooltips": null,
      'projects."/made.up/a b".trust_level': "trusted",
      'hooks.state."/a/hooks.json:stop:0:0".trusted_hash': "sha256:00",
    });
    const refusal = await saveSettings(server, { sandbox_mode: "nonsense" }).catch((error) => error.message);
    const { model } = await server.request("thread/start", {});
    const { config } = await server.request("config/read", {});
    const lines = readConfigText(environment)
      .split("\n")
      .filter((line) => line && !line.startsWith("approvals_reviewer"));
    return {
      status,
      refusal,
      model,
      logs: config.log_dir,
      lines: lines.sort(),
      link: lstatSync(file).isSymbolicLink(),
      saved: readSavedConfig(environment),
    };
  });
  expect(patched).toEqual(stock);
  expect(patched).toMatchObject({ model: "other", link: true });
});

test.concurrent('"command" outlasts a routine write, and a switch to automatic review and back', ({ expect }) =>
  withTestEnvironment({ reviewer: true }, async (environment) => {
    const original = readConfigText(environment);
    const server = await AppServer.start(environment, PATCHED);
    await saveSettings(server, { approvals_reviewer: "user" });
    await saveSettings(server, { approvals_reviewer: null });
    expect(readConfigText(environment)).toBe(original);

    await saveSettings(server, { approvals_reviewer: "auto_review" });
    expect(readConfigText(environment)).toContain('\napprovals_reviewer = "auto_review"');
    await server.stop();
    const later = await AppServer.start(environment, PATCHED);
    await saveSettings(later, { approvals_reviewer: "user" });
    expect(readConfigText(environment)).toBe(original);
    await later.stop();

    const last = await AppServer.start(environment, PATCHED);
    await last.runTurn(await last.startThread(), environment.model.addScript([createEscalatedCommand("true")]).prompt);
    expect(environment.reviewer.reviews).toHaveLength(1);
  }));

test.concurrent("a reviewer program that the user switched off stays off", ({ expect }) =>
  withTestEnvironment({ reviewer: true, config: { approvals_reviewer: "auto_review" } }, async (environment) => {
    await saveSettings(await AppServer.start(environment, PATCHED), { approvals_reviewer: "user" });
    expect(readConfigText(environment)).toContain('approvals_reviewer = "user"');
  }));

test.concurrent.for([true, false])(
  "two gates keep every key that they acknowledge (reviewer: %s)",
  (reviewer, { expect }) =>
    withTestEnvironment({ reviewer }, async (environment) => {
      const servers = await Promise.all([0, 1].map(() => AppServer.start(environment, PATCHED)));
      const saves = servers.flatMap((server, serverIndex) =>
        Array.from({ length: 15 }, (_, index) =>
          saveSettings(server, { [`desktop.key_${serverIndex}_${index}`]: index }),
        ),
      );
      await Promise.all(saves);
      expect(Object.keys(readSavedConfig(environment).desktop)).toHaveLength(30);
    }),
);

test.concurrent("a save changes no other byte, nor the file's mode", ({ expect }) =>
  withTestEnvironment({ reviewer: true, config: { log_dir: "logs" } }, async (environment) => {
    const file = `${environment.codexHome}/config.toml`;
    const tables = `
# Skills
[[skills.config]]
path = 'skills/a/SKILL.md' # relative
enabled = false

[sandbox_workspace_write]
writable_roots = ["../cache"]
network_access = false
`;
    editConfig(environment, (text) => `\uFEFF${text}${tables}`.replaceAll("\n", "\r\n"));
    chmodSync(file, 0o640);
    const original = readConfigText(environment);
    const server = await AppServer.start(environment, PATCHED);
    await saveSettings(server, { model: "other" });
    rmSync(`${environment.codexHome}/.preflight`, { recursive: true, force: true, maxRetries: 5 });
    const upsert = { keyPath: "sandbox_workspace_write", value: { network_access: true }, mergeStrategy: "upsert" };
    await server.request("config/value/write", upsert);
    expect(readConfigText(environment)).toBe(
      original.replace(/model = "[^"]+"/, 'model = "other"').replace("network_access = false", "network_access = true"),
    );
    expect(statSync(file).mode & 0o777).toBe(0o640);
  }));
