import { resolve } from "node:path";
import type { ConfigLayers } from "../../codex/config/layers.ts";
import { PAUSED_MARKER } from "../../codex/config/reviewer.ts";
import { ScratchEngine } from "../../codex/config/scratch-engine.ts";
import { RpcError } from "../../codex/engine/message.ts";
import type { MethodResult } from "../../codex/engine/methods.ts";
import { acquireWriteLock } from "../../platform/file-lock.ts";
import { readText } from "../../platform/toml-file.ts";
import type { InterceptedRequest } from "../relay/client-request.ts";
import type { Relay } from "../relay/relay.ts";

const WRITE_METHODS = ["config/value/write", "config/batchWrite"] as const;
/** The engine saves config.toml for these too. */
const INDIRECT_WRITE_METHODS = ["skills/config/write"] as const;

type WriteMethod = (typeof WRITE_METHODS)[number];
type SaveMethod = WriteMethod | (typeof INDIRECT_WRITE_METHODS)[number];

async function getUserLayerVersion(relay: Relay): Promise<string | undefined> {
  const { layers } = await relay.call("config/read", { includeLayers: true });
  return layers?.find((layer) => layer.name.type === "user")?.version;
}

/**
 * Makes every save under the file's write lock. The session's engine refuses to save a file that says "command", and
 * knows of no profile; in those cases a scratch engine makes the change. Returns a function that stops that engine.
 */
export function handleConfigWrites(
  relay: Relay,
  binary: string,
  layers: ConfigLayers,
  afterSave: () => Promise<void>,
): () => Promise<void> {
  let scratchEngine: ScratchEngine | undefined;

  function needsScratchEngine(
    request: InterceptedRequest<SaveMethod>,
  ): request is InterceptedRequest<WriteMethod> & typeof request {
    const {
      method,
      params: { filePath },
    } = request;
    const isOwnFile = !filePath || [layers.userFile, layers.writableFile].includes(resolve(filePath));
    if (!isOwnFile || method === "skills/config/write") return false;
    if (layers.profileFile) return true;
    return layers.readFiles().approvals_reviewer === "command" || readText(layers.userFile).includes(PAUSED_MARKER);
  }

  async function saveWithEngine({ method, params }: InterceptedRequest<SaveMethod>): Promise<MethodResult<SaveMethod>> {
    using _lock = await acquireWriteLock(layers.userFile);
    return await relay.call(method, params);
  }

  async function saveWithScratchEngine({
    method,
    params,
  }: InterceptedRequest<WriteMethod>): Promise<MethodResult<SaveMethod>> {
    scratchEngine ??= new ScratchEngine(binary, layers);
    await scratchEngine.start();
    using _lock = await acquireWriteLock(layers.writableFile);
    if (params.expectedVersion && params.expectedVersion !== (await getUserLayerVersion(relay))) {
      const message = "Configuration was modified since last read. Fetch latest version and retry.";
      throw new RpcError({ code: -32600, message, data: { config_write_error_code: "configVersionConflict" } });
    }
    const result = await scratchEngine.write(method, params);
    return { ...result, filePath: layers.writableFile, version: await getUserLayerVersion(relay) };
  }

  relay.onRequest([...WRITE_METHODS, ...INDIRECT_WRITE_METHODS], async (request) => {
    const usesScratchEngine = needsScratchEngine(request);
    const result = await (usesScratchEngine ? saveWithScratchEngine(request) : saveWithEngine(request));
    await afterSave();
    if (usesScratchEngine && request.params.reloadUserConfig) await relay.call("config/mcpServer/reload");
    request.respond(result);
  });
  return async () => scratchEngine?.close();
}
