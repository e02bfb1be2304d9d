import { failure } from "../../findings";
import type { Allocation } from "../../registry";
import { sourceOfDefinition } from "../../schemas";
import { nameInDefinition } from "../../schemas/name";
import type { CompiledSchema } from "../../schemas/types";
import { sameSource, type SchemaDef, type SchemaEntry, type SchemaSource } from "../../wire";
import type { Behaviour, Live, Observed, Result, Sent } from "../../lifecycle/behaviour";
import { u32 } from "../../lifecycle/common-inputs";
import { delivering } from "../../lifecycle/delivery";
import { found } from "../../lifecycle/rules";
import { compileDefinition, declarationOf, derive, describedBy, fingerprintsOf, READING_KEYS } from "./definition";
import { holds, idProblem, liveSchema, matching } from "./ids";
import { inRegistry } from "../../lifecycle/identity";
import { importing } from "./import";
import { wording } from "./report";
import { definition, checkedSchemaInputs, SOURCE_KEYS, type CheckedSchemaInputs } from "./inputs";
import { remarked } from "./personal-data";
import { schemaRules } from "./rules";

const NEW_MEANING = "its meaning changes, and an id never changes its meaning";

const under = (id: number): Result => ({ id: String(id), outputs: { schemaId: id } });

/** A live schema equals its declaration by fingerprint alone, so there is nothing else to compare. */
const seen = ({ schema }: SchemaEntry): Observed => ({ ...under(schema.id), inputs: {} });

function imported(def: SchemaDef, compiled: CompiledSchema): Observed {
  const { id, name, version } = def;
  return {
    ...under(id),
    inputs: { ...declarationOf(compiled.source), schemaId: id, name, version, ...describedBy(compiled) },
  };
}

function register(schema: SchemaDef, live: Live): Sent {
  return { ...under(schema.id), applied: delivering(live, { type: "RegisterSchema", schema }) };
}

/** Puts the definition under this very id. A tombstone is revived as stored, since only that is sure to count as identical. */
async function pin(
  id: number,
  { definition, fingerprint, name, version }: CheckedSchemaInputs,
  live: Live,
): Promise<Sent> {
  const entry = await live.read.schema(id);
  live.raise(found(await idProblem(id, fingerprint, entry, live)));
  if (entry && !entry.dropped) return { ...under(id), existed: true };
  return register(entry?.schema ?? { id, source: sourceOfDefinition(definition), name, version }, live);
}

/** A varint in a field that a FileDescriptorSet does not have, and that its readers pass over. */
const UNKNOWN_FIELD = [0x78, 0];
const MOST_TWINS = 16;

function padded(source: SchemaSource): SchemaSource {
  if (source.kind !== "protobuf") return { ...source, schema: `${source.schema}\n` };
  return { ...source, descriptor_set: Uint8Array.from([...source.descriptor_set, ...UNKNOWN_FIELD]) };
}

/**
 * Some servers answer an equal definition with its id. Where that is another Schema's in this stack, as when a topic is
 * rebuilt, the same meaning is asked for in other bytes.
 */
async function allocate(inputs: CheckedSchemaInputs, live: Live): Promise<Allocation> {
  const { definition, name, version } = inputs;
  let source = sourceOfDefinition(definition);
  for (let twins = 0; ; twins++, source = padded(source)) {
    const allocation = await live.deployment.allocate({ source, name, version }, live.wait);
    if (!allocation.existed) return allocation;
    await allocation.applied();
    if (twins === MOST_TWINS || !live.run.isTaken("Schema", String(allocation.id), schema.key?.(inputs)))
      return allocation;
  }
}

export const schema: Behaviour<CheckedSchemaInputs> = {
  definition,
  wording,
  importing,
  inputs: checkedSchemaInputs,
  derive: { keys: ["format", "fingerprint", "definition"], from: derive },
  sent: [],
  replaceOn: {
    ...Object.fromEntries([...SOURCE_KEYS, ...READING_KEYS].map((key) => [key, NEW_MEANING])),
    fingerprint: NEW_MEANING,
    schemaId: "its id changes",
  },
  rules: schemaRules,
  judgedByPlan: ["schema/read-by-projection", "personal-data/read-by-projection"],
  stale: remarked,

  id: ({ schemaId }) => schemaId?.toString(),
  key: ({ fingerprint, name }) => fingerprint && JSON.stringify([fingerprint, name]),
  label: ({ name, definition, file }) => name ?? (definition && nameInDefinition(definition)) ?? file,
  place: inRegistry,
  commands: () => ({ put: "RegisterSchema", remove: "DropSchema" }),

  sameObject(old, next, id = old.values.schemaId?.toString()) {
    if (next.unusable.has("schemaId")) return false;
    const pinned = next.values.schemaId?.toString();
    return pinned !== undefined && id !== undefined
      ? pinned === id
      : next.values.fingerprint === old.values.fingerprint;
  },

  async canonical(inputs, id) {
    const meaning = `${inputs.fingerprint} ${(await compileDefinition(inputs.definition)).documentation}`;
    return {
      ...inputs,
      ...Object.fromEntries([...SOURCE_KEYS, ...READING_KEYS, "definition"].map((key) => [key, meaning])),
      schemaId: inputs.schemaId?.toString() ?? id,
      compatibleWith: await fingerprintsOf(inputs.compatibleWith),
    };
  },

  async observe(id, known, live) {
    const number = u32.safeParse(/^\d+$/.test(id.trim()) ? Number(id) : NaN).data;
    if (number === undefined)
      throw failure("input/invalid", "", `"${id}" is not a schema id.`, "Give the number, such as 7.");
    if (!known) {
      const { def, compiled } = await liveSchema(number, live);
      return imported(def, compiled);
    }
    // Another definition under the id is someone else's schema, which must never be dropped as ours.
    const entry = await live.read.schema(number);
    if (!entry || entry.dropped) return undefined;
    const { definition, fingerprint } = known.draft.values;
    // Mostly it is the very text that was sent, and then a refresh or a delete compiles nothing.
    const asSent = definition !== undefined && sameSource(entry.schema.source, sourceOfDefinition(definition));
    return asSent || (await holds(entry, fingerprint)) ? seen(entry) : undefined;
  },

  async occupant(draft, live) {
    const { schemaId, fingerprint, format, name } = draft.values;
    if (fingerprint === undefined || format === undefined || draft.unusable.has("name")) return undefined;
    if (schemaId !== undefined) return schema.observe(String(schemaId), { draft, memory: {} }, live);
    const twins = (await matching({ fingerprint, format, name }, live)).filter((entry) => !entry.dropped);
    const entry =
      twins.find((twin) => !live.run.isTaken("Schema", String(twin.schema.id), schema.key?.(draft.values))) ?? twins[0];
    return entry && seen(entry);
  },

  // Repositories keep equal files, such as one for each topic. Only one name given twice is a slip.
  shares: ({ schemaId, name }, answered) => schemaId === undefined && (name === undefined || answered),

  async create(inputs, live) {
    if (inputs.schemaId !== undefined) return pin(inputs.schemaId, inputs, live);
    const tombstone =
      live.info.commands === "api" ? undefined : (await matching(inputs, live)).findLast((entry) => entry.dropped);
    if (tombstone) return register(tombstone.schema, live);
    const allocation = await allocate(inputs, live);
    return { ...under(allocation.id), existed: allocation.existed, applied: () => allocation.applied() };
  },

  async update({ id, draft, memory }, inputs, live) {
    const settled = !memory.pending && draft.values.fingerprint === inputs.fingerprint;
    if (settled) return under(Number(id));
    if (live.info.commands === "api" && !(await live.read.schema(Number(id)))) {
      throw failure(
        "resource/gone",
        "",
        `Schema ${id} was allocated, and has not been applied.`,
        "Run up again later, or with --refresh to allocate anew.",
      );
    }
    return pin(Number(id), inputs, live);
  },

  async delete({ id, draft }, live) {
    // The run's first list would not do: in a control topic that was made again, the id can be someone else's.
    if (await schema.observe(id, { draft, memory: {} }, live))
      await delivering(live, { type: "DropSchema", id: Number(id) })();
  },
};
