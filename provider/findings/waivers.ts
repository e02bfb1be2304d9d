import { catalogue, isCode } from "./catalogue";
import { finding, type Finding } from "./finding";
import { nearest } from "./nearest";

function split(waiver: string): { readonly code: string; readonly path?: string } {
  const colon = waiver.indexOf(":");
  const code = (colon < 0 ? waiver : waiver.slice(0, colon)).trim().toLowerCase();
  return colon < 0 ? { code } : { code, path: waiver.slice(colon + 1).trim() };
}

/** Whether a waiver, `code` or `code:path`, covers a finding. */
export function waives(waiver: string, item: Finding): boolean {
  const { code, path } = split(waiver);
  return code === item.code && catalogue[item.code].waivable && (path === undefined || path === item.path);
}

export function applyWaivers(findings: readonly Finding[], waivers: readonly string[]): Finding[] {
  return findings.map((item) =>
    waivers.some((waiver) => waives(waiver, item)) ? { ...item, severity: "info", waived: true } : item,
  );
}

/** Why a waiver can never match, if so. */
export function waiverProblem(waiver: string, path: string): Finding | undefined {
  const { code } = split(waiver);
  if (!isCode(code)) {
    const meant = nearest(code, Object.keys(catalogue));
    const remedy = meant ? `Did you mean "${meant}"?` : "Copy the code from the start of the finding.";
    return finding("waiver/invalid", path, `"${code}" is not a finding code.`, remedy);
  }
  if (catalogue[code].waivable) return undefined;
  return finding(
    "waiver/invalid",
    path,
    `${code} cannot be waived.`,
    "Remove the waiver and follow the finding's remedy.",
  );
}
