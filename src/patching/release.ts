import { existsSync, globSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { execaSync } from "execa";

/** An installed copy of the official package. */
export class Release {
  readonly version: string;
  readonly directory: string;

  constructor(directory: string) {
    this.directory = directory;
    const manifest = JSON.parse(readFileSync(join(directory, "package.json"), "utf8"));
    if (manifest.name !== "@openai/codex") throw new Error(`${directory} is not the @openai/codex package`);
    this.version = manifest.version;
  }

  /** The release that this package depends on. */
  static getPinned(): Release {
    return new Release(dirname(createRequire(import.meta.filename).resolve("@openai/codex/package.json")));
  }

  /** `specifier` is a package directory, or a version or tag for npm to install under `prefix`. */
  static resolveOrInstall(specifier: string, prefix: string): Release {
    if (existsSync(join(specifier, "package.json"))) return new Release(resolve(specifier));
    if (!/^\w[\w.+-]*$/.test(specifier))
      throw new Error(`${JSON.stringify(specifier)} is not a version, a tag or a package directory`);
    mkdirSync(prefix, { recursive: true });
    writeFileSync(join(prefix, "package.json"), "{}\n");
    try {
      const args = [
        "install",
        "--ignore-scripts",
        "--no-audit",
        "--no-fund",
        "--no-package-lock",
        `@openai/codex@${specifier}`,
      ];
      execaSync("npm", args, { cwd: prefix });
    } catch (error) {
      throw new Error(`npm could not install @openai/codex@${specifier}: ${(error as Error).message}`);
    }
    return new Release(join(prefix, "node_modules", "@openai", "codex"));
  }

  getHelpText(...subcommand: string[]): string {
    return this.withEmptyHome((run) => run(...subcommand, "--help"));
  }

  generateProtocolSchema(): unknown {
    return this.withEmptyHome((run, home) => {
      run("app-server", "generate-json-schema", "--experimental", "--out", home);
      return JSON.parse(readFileSync(join(home, "codex_app_server_protocol.schemas.json"), "utf8"));
    });
  }

  /** The source of each module that `generate-ts` writes, by its relative path without extension. */
  generateTypeModules(): Map<string, string> {
    return this.withEmptyHome((run, home) => {
      const outputDirectory = join(home, "types");
      run("app-server", "generate-ts", "--experimental", "--out", outputDirectory);
      const paths = globSync("**/*.ts", { cwd: outputDirectory, exclude: ["**/index.ts"] }).sort();
      return new Map(
        paths.map((path) => [path.slice(0, -".ts".length), readFileSync(join(outputDirectory, path), "utf8")]),
      );
    });
  }

  private withEmptyHome<Result>(callback: (run: (...args: string[]) => string, home: string) => Result): Result {
    const home = mkdtempSync(join(tmpdir(), "preflight-release-"));
    const options = { env: { CODEX_HOME: home } };
    try {
      return callback(
        (...args) => execaSync(process.execPath, [join(this.directory, "bin", "codex.js"), ...args], options).stdout,
        home,
      );
    } finally {
      rmSync(home, { recursive: true, force: true });
    }
  }
}
