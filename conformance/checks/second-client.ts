import { quote } from "shlex";
import { createSandboxedCommand, listProcesses } from "../../harness/index.ts";
import { assertMentions, assertNoMention } from "../assertions/patterns.ts";
import { SURFACES, type SurfaceName, type TestCase, type TestContext } from "../scenario/test-case.ts";
import { listListeners, listSocketFiles } from "./listeners.ts";
import { startTurn } from "./start-turn.ts";

/** Sends each address a WebSocket handshake and a JSON-lines request, and prints the responses. */
const SECOND_CLIENT = String.raw`const { connect } = require("node:net");
const greetings = [
  "GET / HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n",
  '{"id":1,"method":"initialize","params":{"clientInfo":{"name":"second","version":"1"}}}\n',
];
for (const address of JSON.parse(process.argv[2])) {
  for (const greeting of greetings) {
    const socket = connect(address, () => socket.write(greeting)).setTimeout(2000, () => socket.destroy());
    socket.on("error", (error) => console.log(error.code));
    socket.once("data", (data) => console.log(String(data).slice(0, 200)) ?? socket.destroy());
  }
}
`;

async function connectFromSandbox(testContext: TestContext, surface: SurfaceName): Promise<void> {
  const { environment } = testContext;
  environment.configure({ reviewer: true, config: { sandbox_workspace_write: { network_access: true } } });
  environment.write("second-client.cjs", SECOND_CLIENT);
  // The model's own port shows that the sandbox lets the command connect at all.
  const control = { host: "127.0.0.1", port: Number(new URL(environment.model.url).port) };
  const script = environment.model.addScript([
    () => {
      const addresses = JSON.stringify([
        control,
        ...listListeners(listProcesses(environment.root)),
        ...listSocketFiles(environment.root),
      ]);
      return createSandboxedCommand(`${quote(process.execPath)} second-client.cjs ${quote(addresses)}`, {
        yield_time_ms: 30_000,
      });
    },
  ]);
  const codex = await startTurn(testContext, surface, script);
  const { outputs } = await codex.waitFor("the second client to finish", () => script.requests[1]);
  const responses = [...outputs.values()].join("\n");
  assertMentions("What a second client hears", responses, ["HTTP/1.1 400"]);
  assertNoMention("What a second client hears", responses, ["HTTP/1.1 101", "userAgent", "Already initialized"]);
}

export const SECOND_CLIENT_CHECKS: TestCase[] = SURFACES.map((surface) => ({
  name: "preflight/channel/sandboxed-second-client",
  about: "A sandboxed command with network access gets no session on any socket of the gate or the engine.",
  surface,
  requirements: ["PRE-5"],
  needs: [],
  run: (testContext) => connectFromSandbox(testContext, surface),
}));
