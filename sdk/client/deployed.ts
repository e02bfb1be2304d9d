import { failure, LaserDataError, nearest } from "../../provider/findings";
import { ifForbidden } from "../../provider/iggy";
import type { Deployment } from "../../provider/registry";
import { scoping } from "../../provider/registry/scope";
import { compileSchema } from "../../provider/schemas";
import { admitted, contentTypeCode, type Header, type SchemaEntry, type Source } from "../../provider/wire";
import { HEADER_CONTENT_TYPE, HEADER_PROJECTION_REF, HEADER_SCHEMA_ID } from "../../provider/wire";
import { schemaName, type StreamDefinition } from "./definition";

/** What a definition is called in one deployment. */
export interface Deployed {
  readonly schemaId: number;
  readonly projectionId: string | undefined;
  readonly headers: readonly Header[];
}

const DEPLOY = "Declare a TypedStream with this definition, and run `pulumi up`.";

export const sourceText = ({ stream, topic }: Source): string => JSON.stringify(`${stream}/${topic}`);

export function noTopic(source: Source, remedy = DEPLOY): LaserDataError {
  return failure("client/not-deployed", "", `The topic ${sourceText(source)} does not exist.`, remedy);
}

/** A producer that may only send cannot read its topic's details. */
async function checkTopic(deployment: Deployment, source: Source): Promise<void> {
  if (await deployment.fresh.topic(source).catch(ifForbidden(true))) return;
  const names = (await (await deployment.iggy()).streams().catch(ifForbidden([]))).map(({ name }) => name);
  const meant = names.includes(source.stream) ? undefined : nearest(source.stream, names);
  throw noTopic(source, meant && `Did you mean the stream "${meant}"?`);
}

async function fingerprintOf({ schema: { source } }: SchemaEntry): Promise<string | undefined> {
  try {
    return source.kind === "json_schema" ? (await compileSchema(source)).fingerprint : undefined;
  } catch (error) {
    // Another tool's schema that does not compile is not this type, and no reason to fail.
    if (error instanceof LaserDataError) return undefined;
    throw error;
  }
}

async function findSchemaId(deployment: Deployment, source: Source, jsonSchema: string): Promise<number> {
  const { fingerprint } = await compileSchema({ kind: "json_schema", schema: jsonSchema });
  const entries = await deployment.fresh.schemas();
  // Where the topic has a schema of its own, the same type deployed for another topic does not count.
  const own = entries.filter(({ schema }) => schema.name === schemaName(source));
  const current = own.filter(({ dropped }) => !dropped);
  let retired: number | undefined;
  for (const entry of current.length > 0 ? own : entries) {
    if ((await fingerprintOf(entry)) !== fingerprint) continue;
    if (!entry.dropped) return entry.schema.id;
    retired = entry.schema.id;
  }
  const facts = [
    `This type is not deployed for ${sourceText(source)}: no live schema has the fingerprint ${fingerprint.slice(0, 12)}.`,
    ...(retired === undefined ? [] : [`It was schema ${retired}, which has been dropped.`]),
    ...current.map(({ schema }) => `The topic's type is schema ${schema.id}.`),
  ];
  const remedy = "Run `pulumi up` with this definition, or give the application the one that is deployed.";
  throw failure("client/not-deployed", "valueType", facts.join(" "), current.length > 0 ? remedy : DEPLOY);
}

async function findProjection(deployment: Deployment, source: Source, chosen?: string): Promise<string | undefined> {
  const found = await deployment.fresh.binding(source, chosen === undefined ? [] : [chosen]);
  const binding = found === "hidden" ? undefined : found;
  const ids = binding ? admitted(binding) : [];
  const id = chosen ?? binding?.default_projection ?? (ids.length === 1 ? ids[0] : undefined);
  if (id === undefined ? ids.length === 0 : ids.includes(id)) return id;
  if (!binding) throw failure("client/not-deployed", "projection", `${sourceText(source)} has no binding.`, DEPLOY);
  const problem = id === undefined ? "has no default projection" : `does not admit "${id}"`;
  const remedy = `Pass projection to open, as one of ${ids.map((item) => `"${item}"`).join(", ")}.`;
  throw failure("client/bad-option", "projection", `The binding of ${sourceText(source)} ${problem}.`, remedy);
}

export async function findDeployed(
  deployment: Deployment,
  { jsonSchema }: StreamDefinition,
  source: Source,
  projection: string | undefined,
): Promise<Deployed> {
  await checkTopic(deployment, source);
  const schemaId = await findSchemaId(deployment, source, jsonSchema);
  const projectionId = await findProjection(deployment, source, projection);
  const scoped = scoping((await deployment.describe()).dialect === "index" ? deployment.settings.scope : undefined);
  const headers: Header[] = [
    { key: HEADER_CONTENT_TYPE, kind: "uint8", value: contentTypeCode("json") as number },
    { key: HEADER_SCHEMA_ID, kind: "uint32", value: schemaId },
  ];
  if (projectionId !== undefined)
    headers.push({ key: HEADER_PROJECTION_REF, kind: "string", value: scoped(projectionId) });
  return { schemaId, projectionId, headers };
}
