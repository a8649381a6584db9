import { AppServer, createEscalatedCommand, type TestEnvironment } from "../../harness/index.ts";
import { createDayProject } from "./day.ts";

/** Every program of the days but git, whose remote is local, and filters. */
const STAND_INS = "uv python npm npx node make go golangci-lint cargo docker kubectl gh curl rm tee".split(" ");

/** They are put on the login shell's PATH alone, as Codex needs the real `node`. */
function installStandIns(environment: TestEnvironment): void {
  const directory = `${environment.root}/stand-ins`;
  for (const name of STAND_INS) environment.write(`${directory}/${name}`, "#!/bin/sh\n", 0o755);
  for (const profile of [".profile", ".zprofile", ".zshenv"])
    environment.write(`${environment.home}/${profile}`, `export PATH="${directory}:$PATH"\n`);
}

/** Starts `codex` in the days' project. Throws unless the shell that Codex starts finds the stand-ins first. */
export async function startDayServer(environment: TestEnvironment, codex: string): Promise<AppServer> {
  createDayProject(environment);
  installStandIns(environment);
  const server = await AppServer.start(environment, codex);
  server.onPrompt = () => "accept";
  const call = createEscalatedCommand(
    `for name in ${STAND_INS.join(" ")}; do command -v $name; done > ../resolved.txt`,
  );
  await server.runTurn(await server.startThread(), environment.model.addScript([call]).prompt);
  const expectedPaths = STAND_INS.map((name) => `${environment.root}/stand-ins/${name}\n`).join("");
  if (environment.read("../resolved.txt") !== expectedPaths)
    throw new Error("The stand-ins are not first on Codex's PATH.");
  return server;
}
