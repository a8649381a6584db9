import { analyse } from "../../analyse.ts";
import type { Action } from "../../model/action.ts";
import { createTextEvidence } from "../../model/evidence.ts";
import type { Facts } from "../../model/facts.ts";

type Files = Readonly<Record<string, string>>;

const PROJECT = "/home/dev/project";

/** Analyses `command` in a project that has `files`. Nothing is run. */
export function analyseInProject(
  command: string,
  files: Files,
  shell: Extract<Action, { type: "command" }>["shell"] = "bash",
): Facts {
  const texts = Object.entries(files).map(([path, text]) => [`${PROJECT}/${path}`, text] as const);
  return analyse(
    { type: "command", shell, command },
    { cwd: PROJECT, workspace: PROJECT, home: "/home/dev" },
    createTextEvidence(texts),
  );
}

export function analyseScript(language: "python" | "javascript", source: string, args = ""): Facts {
  const [program, name] = language === "python" ? ["python3", "main.py"] : ["node", "main.js"];
  return analyseInProject(`${program} ${name} ${args}`, { [name]: source });
}
