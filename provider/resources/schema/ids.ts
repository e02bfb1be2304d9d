import { failure, finding, type Finding } from "../../findings";
import type { CompiledSchema } from "../../schemas/types";
import type { SchemaDef, SchemaEntry, SchemaSource } from "../../wire";
import type { Live } from "../../lifecycle/behaviour";
import { unlessForbidden } from "../../lifecycle/rights";
import { compileRegistered } from "../../flows";
import type { CheckedSchemaInputs } from "./inputs";

type Identity = Pick<CheckedSchemaInputs, "fingerprint" | "format" | "name">;

const WIRE_KINDS: Readonly<Record<Identity["format"], SchemaSource["kind"]>> = {
  avro: "avro",
  protobuf: "protobuf",
  jsonSchema: "json_schema",
};

export async function holds({ schema }: SchemaEntry, fingerprint: string | undefined): Promise<boolean> {
  return fingerprint !== undefined && (await compileRegistered(schema))?.fingerprint === fingerprint;
}

/** Every new Schema is compared with all its like, so those are looked up without waiting. */
const fingerprints = new WeakMap<SchemaDef, string | undefined>();

/** The entries, tombstones too, that an allocated schema's key matches. Oldest first. */
export async function matching({ fingerprint, format, name }: Identity, live: Live): Promise<SchemaEntry[]> {
  // The shared view will do: a twin that another stack adds meanwhile gets an id of its own, and nothing is overwritten.
  const entries = await unlessForbidden(live.deployment.shared.schemas());
  if (!entries) {
    const message = "The credentials may not list schemas, so an equal one that is already registered goes unnoticed.";
    live.raise([finding("schema/unlisted", "", message, "Grant projection:read on all names, or pin schemaId.")]);
    return [];
  }
  const alike = entries.filter(({ schema }) => schema.name === name && schema.source.kind === WIRE_KINDS[format]);
  for (const { schema } of alike)
    if (!fingerprints.has(schema)) fingerprints.set(schema, (await compileRegistered(schema))?.fingerprint);
  const ids = alike.filter(({ schema }) => fingerprints.get(schema) === fingerprint).map(({ schema }) => schema.id);
  const current = await Promise.all(ids.sort((a, b) => a - b).map((id) => live.read.schema(id)));
  return current.filter((entry) => entry !== undefined);
}

async function freeId(after: number, live: Live | undefined): Promise<string> {
  const entries = live && (await unlessForbidden(live.deployment.shared.schemas()));
  if (!live || !entries) return `${after + 1} is the next, if nothing else holds it`;
  const taken = new Set(entries.map(({ schema }) => schema.id));
  let id = after;
  do id = (id % 0xffff_ffff) + 1;
  while (taken.has(id) || live.run.declares("Schema", String(id)));
  return `${id} is free`;
}

export async function idPermanent(id: number, holder: string | undefined, live: Live | undefined): Promise<Finding> {
  const remedy =
    live?.info.commands === "api"
      ? "Leave schemaId out to have an id allocated."
      : `Set schemaId to a free id (${await freeId(id, live)}), or leave it out to have one allocated.`;
  const message = `id ${id} already holds a different definition${holder ? ` of ${holder}` : ""}, and records stamped ${id} must keep decoding.`;
  return finding("schema/id-permanent", "schemaId", message, remedy);
}

/** Why a definition cannot be registered, or kept, under this id. */
export async function idProblem(
  id: number,
  fingerprint: string,
  entry: SchemaEntry | undefined,
  live: Live,
): Promise<Finding | undefined> {
  if (entry && !(await holds(entry, fingerprint))) {
    return idPermanent(id, (await compileRegistered(entry.schema))?.name ?? entry.schema.name, live);
  }
  if (live.info.commands === "topic" || (entry && !entry.dropped)) return undefined;
  const why = live.info.dialect === "index" ? "the index dialect" : "with route set to managed";
  return finding(
    "resource/unsupported",
    "schemaId",
    `This deployment (${why}) chooses schema ids itself, so the pinned id ${id} cannot be ${entry ? "revived" : "registered"}.`,
    "Leave schemaId out to have one allocated. An id that is live can be pinned and adopted.",
  );
}

/** The live schema under an id that a user names, or an error that says what is there instead. */
export async function liveSchema(
  id: number,
  live: Pick<Live, "read">,
): Promise<{ def: SchemaDef; compiled: CompiledSchema }> {
  const entry = await live.read.schema(id);
  if (!entry)
    throw failure("resource/not-found", "", `No schema has the id ${id}.`, "`pulumi-laserdata status` lists the ids.");
  if (entry.dropped) {
    throw failure(
      "schema/tombstone",
      "",
      `Schema ${id} is a tombstone: it was dropped.`,
      "Use a live schema, or declare this one again to revive it.",
    );
  }
  const { source } = entry.schema;
  const compiled = await compileRegistered(entry.schema);
  if (compiled) return { def: entry.schema, compiled };
  const what =
    source.kind === "unknown"
      ? `is of the kind ${JSON.stringify(source.raw.kind)}, from a newer server`
      : "does not compile here";
  throw failure("resource/unknown-kind", "", `Schema ${id} ${what}.`, "Leave it to the tool that registered it.");
}
