import { compileRegistered, hasMarks, NO_EVIDENCE, personalFindings, topicsWidenedBy } from "../flows";
import type { Change, Evidence, PersonalFinding, Unread } from "../flows";
import { mayHaveMarks } from "../schemas/marks";
import { admitted, type SchemaEntry } from "../wire";
import { noting, type EvidenceReader } from "./evidence";
import type { Deployment } from "./types";

/** Every new binding asks about the whole registry. */
const unmarked = new WeakSet<SchemaEntry>();

async function anyMarked(registry: readonly SchemaEntry[]): Promise<boolean> {
  for (const entry of registry) {
    if (unmarked.has(entry)) continue;
    const { source } = entry.schema;
    const may = source.kind === "protobuf" || (source.kind !== "unknown" && mayHaveMarks(source.schema));
    if (may && hasMarks(await compileRegistered(entry.schema))) return true;
    unmarked.add(entry);
  }
  return false;
}

/** No record is read unless some schema has marks. */
async function evidenceFor(change: Change, deployment: Deployment, reader: EvidenceReader): Promise<Evidence> {
  const none = { ...NO_EVIDENCE, scope: (await deployment.describe()).scope };
  const topics = deployment.settings.census === "off" ? [] : topicsWidenedBy(change);
  if (topics.length === 0) return none;
  const unread: Unread[] = [];
  if (!change.after.schemas.some(({ schema }) => hasMarks(schema))) {
    // Most stacks have no personal data, so only one that asks for errors hears that the list is closed to it.
    const noted = deployment.settings.personalData === "error" ? unread : [];
    const registry = (await noting(deployment.shared.schemas(), noted, { what: "registry" })) ?? [];
    if (!(await anyMarked(registry))) return { ...none, unread };
  }
  const sizes = new Map(change.after.projections.map(({ projection, sampleSize }) => [projection.id, sampleSize]));
  const sampled = topics.filter((binding) => admitted(binding).some((id) => sizes.get(id) !== 0));
  const read = await Promise.all(
    sampled.map(({ source }) => noting(reader.evidenceOf(source), unread, { what: "census", source })),
  );
  const each = read.filter((evidence) => evidence !== undefined);
  return {
    ...(each[0] ?? none),
    schemas: [...new Set(each.flatMap(({ schemas }) => schemas))],
    censuses: each.flatMap(({ censuses }) => censuses),
    unread,
    required: deployment.settings.census === "required",
  };
}

/** The personal data that a change lets into tables, by the declarations and by what the topics hold. */
export async function judgePersonalData(
  change: Change,
  deployment: Deployment,
  reader: EvidenceReader,
): Promise<{ readonly findings: readonly PersonalFinding[]; readonly evidence: Evidence }> {
  const evidence = await evidenceFor(change, deployment, reader);
  return { evidence, findings: await personalFindings(change, evidence, deployment.settings.personalData === "error") };
}
