import { finding, formatFinding, isError } from "../findings";
import { changeOf, commandsInOrder } from "./changes";
import { attribute, findingsOf } from "./diagnostics";
import { diagramOf } from "./diagram";
import { refreshDrift } from "./drift";
import { isPartial, parsePreview, partsOf } from "./engine-json";
import { MAX_BYTES, toMarkdown } from "./markdown";
import { programOf } from "./program";
import { removalsOf, type Removal } from "./removals";
import { otherChanges, ownSteps } from "./steps";
import type { Report, ReportedChange, ReportedFinding } from "./types";

export { commandsInOrder, MAX_BYTES, toMarkdown };
export type * from "./types";

const PARTIAL = finding(
  "report/partial",
  "",
  "The preview leaves out the unchanged resources, so tables that lose rows and deletes that up will refuse may be missed.",
  "Preview with `--show-sames`.",
);

function deletesData({ action, effects, urn, kind, id = "" }: ReportedChange): ReportedFinding[] {
  const losses = effects.filter(({ loses }) => loses).map(({ text }) => text);
  if (action !== "delete" || losses.length === 0) return [];
  const remedy = "To keep the data, leave the topic in the program, or drop it from the stack with LASERDATA_RETAIN.";
  return [{ ...finding("report/deletes-data", "", losses.join(" "), remedy), urn, subject: { kind, name: id } }];
}

/** The provider only warns of it, but a merge is applied with the settings that its pull request was previewed with. */
function refusedCreate({ refused, urn, kind, name, id = name }: ReportedChange, removal?: Removal): ReportedFinding[] {
  if (!refused || removal?.fate === "refused") return [];
  const remedy = "Adopt it, or give the resource an alias if it was renamed.";
  const item = finding("report/create-refused", "", "Up will fail, because it is already live.", remedy);
  return [{ ...item, urn, subject: { kind, name: id } }];
}

/** Each finding once, the gravest first. Someone chose to accept a waived one, so it comes before the plain notes. */
function ranked(findings: readonly ReportedFinding[]): ReportedFinding[] {
  const rank = ({ severity, waived }: ReportedFinding): number =>
    waived ? 2 : { error: 0, warning: 1, info: 3 }[severity];
  const distinct = new Map(findings.map((item) => [formatFinding(item, item.subject), item]));
  return [...distinct.values()].sort((a, b) => rank(a) - rank(b));
}

/** Reads the text of `pulumi preview --json --show-sames`. It contacts nothing. */
export async function buildReport(text: string, env: NodeJS.ProcessEnv = {}): Promise<Report> {
  const preview = parsePreview(text);
  const engineSteps = preview.steps ?? [];
  const steps = ownSteps(engineSteps);
  const program = programOf(steps);
  const said = findingsOf(preview);
  const failed = said.some(isError);
  const drift = (await Promise.all(steps.map(refreshDrift))).flat();
  const told = attribute(steps, said);
  const retain = preview.config?.["laserdata:retain"] ?? env.LASERDATA_RETAIN;
  const removals = removalsOf(program, typeof retain === "string" ? retain.split(",").map((id) => id.trim()) : []);

  const changes: ReportedChange[] = [];
  const refusals: ReportedFinding[] = [];
  for (const step of steps) {
    const { action, urn, kind, before } = step;
    if (action === "same") continue;
    const removal = removals.get(step);
    const change = await changeOf(step, action, { program, told, removal, failed });
    changes.push(change);
    refusals.push(...refusedCreate(change, removal));
    if (removal?.fate === "refused")
      refusals.push({ ...removal.finding, urn, subject: { kind, name: before?.id ?? "" } });
  }
  return {
    stack: engineSteps[0] && partsOf(engineSteps[0].urn).stack,
    failed,
    refreshed: engineSteps.some(({ op }) => op === "refresh"),
    driftUnchecked: !failed && steps.some(({ dynamic, before, unrefreshed }) => dynamic && before && !unrefreshed),
    changes,
    findings: ranked([
      ...said,
      ...refusals,
      ...changes.flatMap(deletesData),
      ...drift,
      ...(isPartial(preview) ? [PARTIAL] : []),
    ]),
    others: otherChanges(engineSteps),
    diagram: changes.length > 0 ? diagramOf(program) : undefined,
  };
}
