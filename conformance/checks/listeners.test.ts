import { once } from "node:events";
import { createServer } from "node:net";
import { expect, test } from "vitest";
import { withTestEnvironment } from "../../harness/index.ts";
import { listListeners, listSocketFiles } from "./listeners.ts";

test("a process's Unix and TCP listeners are found, and nobody else's", () =>
  withTestEnvironment({}, async (environment) => {
    const path = `${environment.outside}/with space.sock`;
    const server = createServer().listen(path);
    await once(server, "listening");
    const listeners = listListeners([process.pid]);
    expect(listSocketFiles(environment.root)).toEqual([{ path }]);
    server.close();
    expect(listeners).toContainEqual({ path });
    expect(listeners).toContainEqual({ host: "127.0.0.1", port: Number(new URL(environment.model.url).port) });
    expect(listListeners([])).toEqual([]);
  }));
