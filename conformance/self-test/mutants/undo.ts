import { type Mutant, RAN } from "./mutant.ts";

const CONTROLLER = "gate/approvals/snapshot-controller.ts";

export const UNDO_MUTANTS: Mutant[] = [
  {
    fault: "Keeps only an action's first target",
    breaks: "UND-1",
    edit: [
      CONTROLLER,
      "InWorker(recoveryRequest,",
      "InWorker({ ...recoveryRequest, targets: [recoveryRequest.targets[0]] },",
    ],
    caughtBy: ["undo/every-kind@app-server", "The script failed"],
  },
  {
    fault: "Runs the action although its snapshot failed",
    breaks: "UND-2",
    edit: [CONTROLLER, "return false;", "return true;"],
    caughtBy: ["undo/failed-snapshot-in-exec@exec", RAN],
  },
  {
    fault: "Records a snapshot for another workspace",
    breaks: "UND-3",
    edit: [CONTROLLER, "thread.cwd ?? process.cwd()", "this.storeDirectory"],
    caughtBy: ["undo/promise@app-server", "The script failed"],
  },
  {
    fault: "Takes snapshots though they are turned off",
    breaks: "UND-4",
    edit: [CONTROLLER, "!this.dependencies.settings.snapshots", "false"],
    caughtBy: ["undo/turned-off@app-server", "What the user sees"],
  },
];
