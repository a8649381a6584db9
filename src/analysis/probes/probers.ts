import { probeGitBlobSecrets } from "./git-blobs.ts";
import { probeGitCode } from "./git-code.ts";
import { probeGitOperand } from "./git-operand.ts";
import { probeGitPatchSecrets } from "./git-patch.ts";
import { probeGitConfigSecrets } from "./git-secrets.ts";
import { probeLoss, probeTransferLoss } from "./loss.ts";
import { probeManifestNames } from "./manifest-names.ts";
import type { ProbeContext } from "./probe-context.ts";
import { probePush } from "./push.ts";
import { probePythonModules } from "./python-modules.ts";
import { probeOutsideRepository } from "./repository.ts";
import { probeSecrets } from "./secrets.ts";
import { probeText } from "./text.ts";
import { probeToolchain } from "./toolchain.ts";

/**
 * Answers one type of question. `null` means that it found nothing that affects the rating. `undefined` or an
 * exception means that the result is unknown, and the report then lists `parameters.path` as not checked.
 */
export type Prober<Parameters extends { path: string } = { path: string }> = (
  probeContext: ProbeContext,
  parameters: Parameters,
) => Promise<unknown>;

/** By question type, in the order in which they run: cheapest first. */
export const PROBERS = {
  text: probeText,
  manifestNames: probeManifestNames,
  outsideRepository: probeOutsideRepository,
  gitOperand: probeGitOperand,
  gitConfigSecrets: probeGitConfigSecrets,
  gitBlobSecrets: probeGitBlobSecrets,
  gitPatchSecrets: probeGitPatchSecrets,
  secrets: probeSecrets,
  gitCode: probeGitCode,
  pythonModules: probePythonModules,
  toolchain: probeToolchain,
  push: probePush,
  loss: probeLoss,
  transferLoss: probeTransferLoss,
} satisfies Record<string, Prober<never>>;
