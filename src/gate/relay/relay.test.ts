import { PassThrough } from "node:stream";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createLinePeer } from "../../codex/engine/line-peer.ts";
import { decodeMessage, encodeMessage } from "../../codex/engine/message.ts";
import { Relay } from "./relay.ts";

const waitForImmediate = () => new Promise((resolve) => setImmediate(resolve));

function createRelay() {
  const [fromEngine, toEngine, fromClient, toClient] = Array.from(
    { length: 4 },
    () => new PassThrough({ highWaterMark: 16_384 }),
  );
  const relay = new Relay(createLinePeer(fromEngine, toEngine));
  relay.attachClient(createLinePeer(fromClient, toClient));
  return { relay, fromEngine, toEngine, fromClient, toClient };
}

function collectOutput(stream) {
  const chunks = [];
  stream.on("data", (chunk) => chunks.push(chunk));
  return () => Buffer.concat(chunks).toString();
}

test("what no hook changes passes byte for byte and in order, for any chunk size", async () => {
  const line = fc.oneof(
    fc.jsonValue().map((params) => JSON.stringify({ method: "item/agentMessage/delta", params })),
    fc.json().map((json) => `{ "id" : 12345678901234567890, "result": ${json} }\r`),
    fc.json().map((json) => `{"id":7,"method":"other","params":${json}}`),
    fc.string({ unit: "binary" }).filter((text) => !text.includes("\n")),
  );
  const property = fc.property(fc.array(line), fc.integer({ min: 1, max: 60 }), async (lines, chunkSize) => {
    const { relay, fromEngine, toEngine, fromClient, toClient } = createRelay();
    const received = [collectOutput(toClient), collectOutput(toEngine)];
    const bytes = Buffer.from(lines.map((text) => `${text}\n`).join(""));
    for (let offset = 0; offset < bytes.length; offset += chunkSize) {
      for (const input of [fromEngine, fromClient]) input.write(bytes.subarray(offset, offset + chunkSize));
    }
    await waitForImmediate();
    relay.flushClientBuffer();
    await waitForImmediate();
    for (const text of received) expect(text()).toBe(bytes.toString());
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test("a later request waits for an earlier one's slow hook", async () => {
  const { relay, fromClient, toEngine } = createRelay();
  const getSentText = collectOutput(toEngine);
  let release = () => {};
  relay.onRequest(["slow"], () => new Promise((resolve) => (release = resolve)));
  fromClient.write('{"id":1,"method":"slow"}\n{"id":2,"method":"fast"}\n');
  await waitForImmediate();
  expect(getSentText()).toBe("");
  release();
  await waitForImmediate();
  expect(getSentText()).toBe('{"id":1,"method":"slow"}\n{"id":2,"method":"fast"}\n');
});

test("a client that stops reading stops the engine's output", async () => {
  const { relay, fromEngine, toClient } = createRelay();
  const frame = `${JSON.stringify({ method: "x/delta", params: { delta: "a".repeat(50_000) } })}\n`;
  for (let count = 0; count < 100; count++) {
    fromEngine.write(frame);
    await waitForImmediate();
    relay.flushClientBuffer();
  }
  expect(toClient.writableLength + toClient.readableLength).toBeLessThan(200_000);
  const received = collectOutput(toClient);
  await expect.poll(() => received().length).toBe(100 * frame.length);
});

test("an integer beyond a double keeps its digits", () => {
  const { params } = decodeMessage(
    Buffer.from('{"params":{"id":9007199254740993,"n":12,"text":":9007199254740993,"}}'),
  );
  expect(params).toEqual({ id: "9007199254740993", n: 12, text: ":9007199254740993," });
});

test("half a surrogate pair is never sent, and text that looks like one is", () => {
  expect(JSON.parse(encodeMessage({ params: { text: "\ud83d \\ud83d 😀" } })).params.text).toBe("\ufffd \\ud83d 😀");
});
