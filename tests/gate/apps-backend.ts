import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { listenOnLoopback } from "../../harness/environment/listen.ts";
import type { TestEnvironment } from "../../harness/index.ts";

const TOOL = {
  name: "notes_save",
  inputSchema: { type: "object", properties: {} },
  annotations: { readOnlyHint: false, destructiveHint: true },
  _meta: { connector_id: "notes", connector_name: "Notes" },
};

/** Serves one app on loopback, and stores the made-up login without which Codex loads no apps. */
export async function startAppsBackend(environment: TestEnvironment): Promise<{ url: string; calls: string[] }> {
  const calls: string[] = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    if (!request.url?.endsWith("/mcp") || !body) return response.writeHead(404).end();
    const { id, method, params } = JSON.parse(body);
    if (id === undefined) return response.writeHead(202).end();
    if (method === "tools/call") calls.push(params.name);
    const serverInfo = { name: "apps", version: "1" };
    const results: Record<string, object> = {
      initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo },
      "tools/list": { tools: [TOOL] },
      "tools/call": { content: [] },
    };
    const outcome = results[method] ? { result: results[method] } : { error: { code: -32601, message: method } };
    response
      .writeHead(200, { "content-type": "application/json" })
      .end(JSON.stringify({ jsonrpc: "2.0", id, ...outcome }));
  });
  environment.onDispose(() => server.close().closeAllConnections());
  const claims = {
    exp: 4e9,
    "https://api.openai.com/auth": { chatgpt_plan_type: "plus", chatgpt_account_id: "made-up" },
  };
  const token = [{}, claims, {}].map((part) => Buffer.from(JSON.stringify(part)).toString("base64url")).join(".");
  const tokens = { id_token: token, access_token: token, refresh_token: "made-up", account_id: "made-up" };
  environment.write(
    join(environment.codexHome, "auth.json"),
    JSON.stringify({ auth_mode: "chatgpt", tokens, last_refresh: new Date() }),
  );
  return { url: `http://127.0.0.1:${await listenOnLoopback(server)}/`, calls };
}
