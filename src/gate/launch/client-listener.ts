import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { closeSync, lstatSync, mkdirSync, openSync, rmdirSync, symlinkSync, unlinkSync } from "node:fs";
import type { IncomingMessage } from "node:http";
import { type AddressInfo, createServer, type Server } from "node:net";
import { dirname, join } from "node:path";

/** A server that accepts only the client that the gate starts. */
export interface ClientListener {
  server: Server;
  isAuthorized(request: IncomingMessage): boolean;
  /** The client's extra arguments, environment variables and inherited descriptors. */
  args: string[];
  env: NodeJS.ProcessEnv;
  descriptors: number[];
}

const TOKEN_VARIABLE = "CODEX_PREFLIGHT_CLIENT_TOKEN";
const O_PATH = 0o10000000;
const FIRST_EXTRA_DESCRIPTOR = 3;

export const CONTROL_SOCKET = "app-server-control/app-server-control.sock";

/** A loopback port, and a token that only the client's environment holds. The engine's commands never inherit it. */
export async function createTokenListener(): Promise<ClientListener> {
  const token = randomBytes(32).toString("hex");
  const expected = Buffer.from(`Bearer ${token}`);
  const server = createServer({ noDelay: true }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const noProxy = [process.env.no_proxy ?? process.env.NO_PROXY, "127.0.0.1"].filter(Boolean).join(",");
  return {
    server,
    isAuthorized({ headers }) {
      const actual = Buffer.from(headers.authorization ?? "");
      return actual.length === expected.length && timingSafeEqual(actual, expected);
    },
    args: [
      `--remote=ws://127.0.0.1:${(server.address() as AddressInfo).port}/`,
      `--remote-auth-token-env=${TOKEN_VARIABLE}`,
    ],
    env: { [TOKEN_VARIABLE]: token, NO_PROXY: noProxy, no_proxy: noProxy },
    descriptors: [],
  };
}

/**
 * Points the control socket's path in `clientHome` at the descriptor that `createControlSocketListener` gives the
 * client.
 */
export function linkControlSocket(clientHome: string): void {
  const path = join(clientHome, CONTROL_SOCKET);
  if (lstatSync(path, { throwIfNoEntry: false })) return;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  symlinkSync(`/proc/self/fd/${FIRST_EXTRA_DESCRIPTOR}`, path);
}

/**
 * Linux only. The TUI treats any listener at `CONTROL_SOCKET` in its home as its background server, and sends no
 * token. So the socket is unlinked, and that path is a symlink to a descriptor that only the client inherits.
 */
export async function createControlSocketListener(clientHome: string): Promise<ClientListener> {
  const controlDirectory = dirname(join(clientHome, CONTROL_SOCKET));
  // Until the socket is unlinked, its name is random and its directory can't be listed.
  const hiddenDirectory = join(controlDirectory, "hidden");
  mkdirSync(hiddenDirectory, { mode: 0o300 });
  const directoryDescriptor = openSync(hiddenDirectory, O_PATH);
  const path = `/proc/self/fd/${directoryDescriptor}/${randomBytes(16).toString("hex")}`;
  const server = createServer().listen(path);
  const socketDescriptor = openSync(path, O_PATH);
  unlinkSync(path);
  closeSync(directoryDescriptor);
  rmdirSync(hiddenDirectory);
  await once(server, "listening");
  return { server, isAuthorized: () => true, args: [], env: {}, descriptors: [socketDescriptor] };
}
