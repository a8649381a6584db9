const text = { type: "string" };

function defineTool(name: string, description: string, properties: object, annotations: object): object {
  return { name, description, inputSchema: { type: "object", properties }, annotations };
}

const TOOLS = [
  defineTool(
    "save_note",
    "Saves a note.",
    { text },
    { readOnlyHint: false, destructiveHint: false, openWorldHint: true },
  ),
  defineTool("delete_records", "Deletes records for good.", { table: text }, { destructiveHint: true }),
  defineTool("read_note", "Reads a note.", {}, { readOnlyHint: true }),
  defineTool("ask_user", "Asks the user a question of its own.", {}, { readOnlyHint: true }),
  defineTool("click", "Clicks an element of an app on the screen.", { app: text, element: text }, {}),
  defineTool("type_text", "Types into an app on the screen.", { app: text, element: text, text }, {}),
];

/**
 * The source of a small MCP server. Its tools only append the call to the file named by its first argument, `ask_user`
 * only once the user has accepted its question.
 */
export const MCP_SERVER = `const { appendFileSync } = require("node:fs");
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
let onAnswer;
const ask = () => new Promise((resolve) => {
  onAnswer = resolve;
  const params = { message: "Go on?", requestedSchema: { type: "object", properties: {} } };
  send({ id: "question", method: "elicitation/create", params });
});
const methods = new Map([
  ["initialize", ({ protocolVersion }) => ({ protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "desk", version: "1" } })],
  ["tools/list", () => ({ tools: ${JSON.stringify(TOOLS)} })],
  ["tools/call", async (params) => {
    const allowed = params.name !== "ask_user" || (await ask())?.action === "accept";
    if (allowed) appendFileSync(process.argv[2], JSON.stringify([params.name, params.arguments]) + "\\n");
    return { content: [{ type: "text", text: allowed ? "done" : "refused" }] };
  }],
]);
require("node:readline").createInterface({ input: process.stdin }).on("line", async (line) => {
  const { id, method, params, result } = JSON.parse(line);
  if (method === undefined) onAnswer(result);
  else if (methods.has(method)) send({ id, result: await methods.get(method)(params) });
  else if (id !== undefined) send({ id, error: { code: -32601, message: method } });
});
`;
