import { randomBytes } from "node:crypto";
import { chmodSync, mkdirSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { join } from "node:path";
import { toGrantListing } from "./listing.ts";
import { getSocketDirectory, SOCKET_NAME, withSocketAddress } from "./socket-path.ts";
import type { GrantStore, StoredGrant } from "./store.ts";

const MAX_LINE_BYTES = 64;
const TIMEOUT_MS = 5000;

/** The whole protocol: one line of `list`, `revoke ID` or `revoke all`, answered with the grants concerned. */
function handleRequest(line: string, store: GrantStore): StoredGrant[] | undefined {
  const activeGrants = store.listActive();
  if (line === "list") return activeGrants;
  const id = /^revoke (\w+)$/.exec(line)?.[1];
  return id === undefined ? undefined : store.remove((grant) => id === "all" || grant.id === id);
}

function handleConnection(socket: Socket, store: GrantStore): void {
  let received = "";
  const timer = setTimeout(() => socket.destroy(), TIMEOUT_MS).unref();
  socket.unref();
  socket.on("close", () => clearTimeout(timer)).on("error", () => socket.destroy());
  socket.on("data", (chunk) => {
    received += chunk.toString("latin1");
    if (received.length > MAX_LINE_BYTES || socket.writableEnded) return void socket.destroy();
    if (!received.endsWith("\n")) return;
    const grants = handleRequest(received.slice(0, -1), store);
    if (grants) socket.end(JSON.stringify(grants.map(toGrantListing)));
    else socket.destroy();
  });
}

function hasExited(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}

/** Lets the same user list and revoke grants from another terminal. Returns the function that closes the channel. */
export function openChannel(codexHome: string, store: GrantStore, onError: (error: Error) => void): () => void {
  const directory = getSocketDirectory(codexHome);
  const path = join(directory, `${process.pid}-${randomBytes(3).toString("hex")}.sock`);
  const server = createServer((socket) => handleConnection(socket, store))
    .on("error", onError)
    .unref();
  const close = (): void => {
    process.off("exit", close);
    server.close();
    try {
      rmSync(path, { force: true });
      rmdirSync(directory);
    } catch {
      // Another Codex process still has its socket there.
    }
  };
  try {
    mkdirSync(directory, { recursive: true, mode: 0o700 });
    chmodSync(directory, 0o700);
    for (const name of readdirSync(directory)) {
      const pid = SOCKET_NAME.exec(name)?.[1];
      if (pid && hasExited(Number(pid))) rmSync(join(directory, name), { force: true });
    }
    withSocketAddress(path, (address) => server.listen(address));
    process.once("exit", close);
  } catch (error) {
    onError(error as Error);
  }
  return close;
}
