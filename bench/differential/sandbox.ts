import { existsSync, readdirSync, readFileSync, readlinkSync, statfsSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { packageRoot } from "../../src/platform/package-root.ts";
import { ANALYSER_MOUNT, HOME, PROJECT_MOUNT, WRITABLE_ROOTS } from "./layout.ts";

const MAX_FILESYSTEM_BYTES = 64 << 20;
const MAX_FILE_BYTES = 4 << 20;
const SYSTEM_PATHS = ["/usr", "/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache"];
const NODE_DIRECTORY = "/opt/node";
const NAMESPACES = ["mnt", "net", "pid", "ipc", "user"];
const DEVICE_MOUNT = /^\/dev\/(?:null|zero|full|u?random|tty|pts)$/;

export function readNamespaceIds(): string[] {
  return NAMESPACES.map((name) => readlinkSync(`/proc/self/ns/${name}`));
}

/** The arguments of `bwrap` that run `argv` with nothing writable but two empty in-memory file systems. */
export function buildSandboxArguments(analyserRoot: string, argv: readonly string[]): string[] {
  const variables = { HOME, PATH: `${NODE_DIRECTORY}:/usr/bin:/bin`, LANG: "C.UTF-8" };
  return [
    ["--unshare-all", "--unshare-user", "--disable-userns", "--uid", "1000", "--gid", "1000", "--cap-drop", "ALL"],
    ["--die-with-parent", "--new-session", "--clearenv"],
    ...Object.entries(variables).map((variable) => ["--setenv", ...variable]),
    ...SYSTEM_PATHS.filter(existsSync).map((path) => ["--ro-bind", path, path]),
    ["--ro-bind", process.execPath, `${NODE_DIRECTORY}/node`],
    ["--ro-bind", packageRoot, PROJECT_MOUNT, "--ro-bind", analyserRoot, ANALYSER_MOUNT],
    ...WRITABLE_ROOTS.map((path) => ["--size", String(MAX_FILESYSTEM_BYTES), "--tmpfs", path]),
    ["--proc", "/proc", "--dev", "/dev"],
    ...["/proc", "/dev", "/"].map((path) => ["--remount-ro", path]),
    ["--chdir", "/", "prlimit", `--fsize=${MAX_FILE_BYTES}`, "--core=0", ...argv],
  ].flat();
}

/** What is wrong with this process's containment. It only reads, so it is safe to call outside the sandbox. */
export function listContainmentFaults(hostNamespaceIds: readonly string[]): string[] {
  const status = readFileSync("/proc/self/status", "utf8");
  const writableMounts = readFileSync("/proc/self/mounts", "utf8")
    .split("\n")
    .map((line) => line.split(" "))
    .filter(([, path = "", , options]) => options?.startsWith("rw") && !DEVICE_MOUNT.test(path))
    .map(([, path, type]) => `${type} ${path}`);
  const checks = {
    "a namespace is shared with the host":
      hostNamespaceIds.length === NAMESPACES.length && readNamespaceIds().every((id) => !hostNamespaceIds.includes(id)),
    "the process has capabilities": /^CapEff:\s+0+$/m.test(status) && /^NoNewPrivs:\s+1$/m.test(status),
    "there is a network interface besides loopback": Object.keys(networkInterfaces()).every((name) => name === "lo"),
    [`the writable mounts are ${writableMounts.join(", ")}`]:
      writableMounts.join() === WRITABLE_ROOTS.map((path) => `tmpfs ${path}`).join(),
    "a writable directory is not empty, or has no size limit": WRITABLE_ROOTS.every((path) => {
      const { blocks, bsize } = statfsSync(path);
      return blocks * bsize === MAX_FILESYSTEM_BYTES && readdirSync(path).length === 0;
    }),
  };
  return Object.entries(checks).flatMap(([fault, passed]) => (passed ? [] : [fault]));
}
