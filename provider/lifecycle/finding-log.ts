import { applyWaivers, formatFinding, isError, type Finding, type Subject } from "../findings";
import type { Call } from "./types";

/** Takes the findings about one resource in one operation, and applies its waivers and its secrecy to them. */
export class FindingLog {
  private named: Subject | undefined;

  constructor(
    /** Most steps have no finding, and need no name. */
    private readonly name: () => Subject,
    private readonly waivers: readonly string[],
    readonly call: Call,
    private readonly said: Set<string>,
    /** Takes out what may derive from a secret. */
    readonly redact: (item: Finding) => Finding,
    private readonly earlierWaivers: readonly string[] = [],
  ) {}

  get subject(): Subject {
    return (this.named ??= this.name());
  }

  /** Logs what does not fail the step, and returns what does. */
  record(findings: readonly Finding[]): Finding[] {
    if (findings.length === 0) return [];
    const judged = applyWaivers(findings, this.waivers, this.earlierWaivers).map((item) => this.redact(item));
    for (const item of judged) this.note(item, this.subject);
    return [...new Map(judged.filter(isError).map((item) => [formatFinding(item), item])).values()];
  }

  /** Logs a finding once in the run. */
  note(item: Finding, subject?: Subject): void {
    const text = formatFinding(item, subject);
    if (item.severity === "error" || this.said.has(text)) return;
    this.said.add(text);
    this.call.log(item.severity, text);
  }
}
