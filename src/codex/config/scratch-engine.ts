import { connectEngine, type EngineConnection } from "../engine/engine.ts";
import type { MethodParams, MethodResult } from "../engine/methods.ts";
import { ConfigCopy } from "./config-copy.ts";
import type { ConfigLayers } from "./layers.ts";
import { PrivateHome } from "./private-home.ts";

type ConfigWriteMethod = "config/value/write" | "config/batchWrite";

/** A second engine, which validates and makes config writes on a copy. It serves a session from its first save on. */
export class ScratchEngine {
  private readonly home: PrivateHome;
  private readonly copy: ConfigCopy;
  private readonly binary: string;
  private connection?: EngineConnection;

  constructor(binary: string, layers: ConfigLayers) {
    this.binary = binary;
    this.home = new PrivateHome(layers.home, "copy");
    this.copy = new ConfigCopy(this.home, layers);
  }

  /** Starts the engine unless it is running. This is the slow step, so it is done before the lock is acquired. */
  async start(): Promise<EngineConnection> {
    if (!this.connection?.isRunning()) {
      this.copy.reset();
      const { path } = this.home;
      // It only edits a file, so it has no use for the network.
      const args = ["--config=features.plugins=false", "--config=skills.bundled.enabled=false"];
      this.connection = connectEngine({ binary: this.binary, args, cwd: path, env: { CODEX_HOME: path } });
    }
    await this.connection.initialized;
    return this.connection;
  }

  /** Makes a `config/value/write` or `config/batchWrite` and saves its effect. The caller holds the write lock. */
  async write(
    method: ConfigWriteMethod,
    params: MethodParams<ConfigWriteMethod>,
  ): Promise<MethodResult<ConfigWriteMethod>> {
    const { call } = await this.start();
    this.copy.reset();
    const copyParams = { ...params, filePath: null, expectedVersion: null, reloadUserConfig: false };
    const result = await call(method, copyParams as MethodParams<ConfigWriteMethod>);
    if (!this.copy.hasRevision) throw new Error(`${this.home.path} was deleted during the save; nothing was saved`);
    await this.copy.saveChanges();
    return result;
  }

  async close(): Promise<void> {
    await this.connection?.stop();
    this.home.remove();
  }
}
