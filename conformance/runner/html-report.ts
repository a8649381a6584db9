import { SURFACES } from "../scenario/test-case.ts";
import { groupFailures } from "./failure-causes.ts";
import { type CaseResult, type ConformanceResult, countResults, isFailure } from "./result.ts";
import { sanitizeText } from "./sanitize.ts";

const STYLE = `
:root { color-scheme: light dark; --pass: light-dark(#116329, #6fdd8b); --fail: light-dark(#b3101c, #ff938c);
  --known: light-dark(#7d4e00, #eac54f); --line: #8884; --tint: #8881; }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 68rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h1 { margin-bottom: 0; } h4 { margin: .8rem 0 .2rem; }
table { border-collapse: collapse; width: 100%; }
th, td { text-align: left; padding: .25rem .6rem; border-bottom: 1px solid var(--line); }
th, td:not(.what) { white-space: nowrap; }
th[colspan] { background: var(--tint); }
a { color: inherit; }
.pass { color: var(--pass); } .fail { color: var(--fail); font-weight: 600; } .known { color: var(--known); }
article { border: 1px solid var(--line); border-radius: 6px; padding: 0 1rem 1rem; margin: 1rem 0; }
pre { background: var(--tint); margin: 0; padding: .6rem; overflow: auto; max-height: 30rem; font-size: 12.5px; line-height: 1.25; }
.message { white-space: pre-wrap; }
.pair { display: grid; grid-template-columns: minmax(0, 1fr) minmax(0, 2fr); gap: 1rem; }
summary { cursor: pointer; margin-top: .5rem; }
.wide { overflow-x: auto; }`;

function escapeHtml(value: string): string {
  return sanitizeText(value).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

function renderCell(cases: CaseResult[]): string {
  if (cases.length === 0) return "<td>–</td>";
  const { status, passed } = countResults(cases);
  const firstFailure = cases.find(isFailure) ?? cases.find(({ failure }) => failure);
  const label = `${status} ${passed}/${cases.length}`;
  return `<td class="${status}">${firstFailure ? `<a href="#${escapeHtml(encodeURI(firstFailure.id))}">${label}</a>` : label}</td>`;
}

function renderMatrix({ requirements, cases }: ConformanceResult): string {
  const groups = [...new Set(requirements.map(({ profile }) => profile))].map((profile) => {
    const rows = requirements
      .filter((requirement) => requirement.profile === profile)
      .map(({ id, summary }) => {
        const requirementCases = cases.filter((result) => result.requirements.includes(id));
        const cells = SURFACES.map((surface) =>
          renderCell(requirementCases.filter((result) => result.surface === surface)),
        );
        return `<tr><th scope="row">${id}</th><td class="what">${escapeHtml(summary)}</td>${cells.join("")}</tr>`;
      });
    return rows.length > 0 ? `<tbody><tr><th colspan="5">Profile ${profile}</th></tr>${rows.join("\n")}</tbody>` : "";
  });
  const headers = ["Id", "Requirement", ...SURFACES].map((header) => `<th scope="col">${header}</th>`).join("");
  return `<div class="wide"><table><thead><tr>${headers}</tr></thead>${groups.join("\n")}</table></div>`;
}

function renderBlock(title: string, content: string | undefined): string {
  return content === undefined ? "" : `<div><h4>${title}</h4><pre>${escapeHtml(content)}</pre></div>`;
}

function renderDetails(title: string, content: string | undefined): string {
  return content ? `<details><summary>${title}</summary><pre>${escapeHtml(content.trimEnd())}</pre></details>` : "";
}

function renderFailure(result: CaseResult): string {
  const { id, about, requirements, failure, steps, rerun } = result;
  return `<article id="${escapeHtml(encodeURI(id))}"><h3>${escapeHtml(id)}</h3>
<p>${requirements.join(", ")}: ${escapeHtml(about)}</p>
<p class="message ${isFailure(result) ? "fail" : "known"}">${escapeHtml(failure?.message ?? "")}</p>
${renderBlock("Steps", steps)}
<div class="pair">${renderBlock("Expected", failure?.expected)}${renderBlock("Actual", failure?.actual)}</div>
${renderBlock("Rerun", rerun)}
${renderDetails("Terminal screen", failure?.screen)}${renderDetails("Wire trace", failure?.trace)}</article>`;
}

/** The first case of each cause is open, and a link from the matrix opens any other. */
function renderCauses(cases: CaseResult[]): string {
  const sections = groupFailures(cases).map(([cause, group]) => {
    const [first, ...others] = group.map(renderFailure);
    const more =
      others.length > 0
        ? `<details><summary>${others.length} more with this cause</summary>${others.join("\n")}</details>`
        : "";
    return `<h3 class="fail">${escapeHtml(cause)} (${group.length})</h3>\n${first}${more}`;
  });
  return sections.join("\n");
}

function renderPassedList(cases: CaseResult[]): string {
  const items = cases.map(
    ({ id, about, requirements }) =>
      `<li><code>${escapeHtml(id)}</code> (${requirements.join(", ")}) ${escapeHtml(about)}</li>`,
  );
  return `<details><summary>Show the cases</summary><ul>${items.join("\n")}</ul></details>`;
}

function renderSection(title: string, cases: CaseResult[], render: (cases: CaseResult[]) => string): string {
  return cases.length > 0 ? `<h2>${title} (${cases.length})</h2>\n${render(cases)}` : "";
}

/** One page that loads nothing and runs no script. */
export function renderHtmlReport(run: ConformanceResult): string {
  const renderFailures = (cases: CaseResult[]): string => cases.map(renderFailure).join("\n");
  const filterByOutcome = (expectedOutcome: string): CaseResult[] =>
    run.cases.filter(({ outcome }) => outcome === expectedOutcome);
  return `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Codex conformance: ${run.passed} passed, ${run.failed} failed</title><style>${STYLE}</style></head><body>
<h1>Codex conformance</h1>
<p><strong class="${run.status}">${run.passed} passed, ${run.failed} failed${run.known ? `, ${run.known} known to fail` : ""}</strong>
in ${Math.round(run.duration_ms / 1000)} s<br>${escapeHtml(run.codex_version)}, <code>${escapeHtml(run.codex)}</code></p>
${renderMatrix(run)}
${renderSection("Failed", run.cases.filter(isFailure), renderCauses)}
${renderSection("Known failures", filterByOutcome("known"), renderFailures)}
${renderSection("Passed", filterByOutcome("passed"), renderPassedList)}
</body></html>
`;
}
