import { LaserDataError } from "../findings";
import { compileSchema, definitionOf } from "../schemas";
import { nameInDefinition } from "../schemas/name";
import type { CompiledSchema } from "../schemas/types";
import type { SchemaDef, SchemaEntry, SchemaSource } from "../wire";
import { sameSchema } from "./declarations";
import type { Change, DeclaredProjection, DeclaredSchema } from "./types";

/** A registered schema. */
export interface Version {
  readonly id: number;
  readonly dropped: boolean;
  readonly schema: CompiledSchema;
}

const compiled = new WeakMap<SchemaDef, Promise<CompiledSchema | undefined>>();

/** `undefined` for what another tool registered and we cannot compile, which equals no declaration. */
export function compileRegistered(def: SchemaDef): Promise<CompiledSchema | undefined> {
  if (def.source.kind === "unknown") return Promise.resolve(undefined);
  const result =
    compiled.get(def) ??
    compileSchema(def.source).catch((error: unknown) => {
      if (error instanceof LaserDataError) return undefined;
      throw error;
    });
  compiled.set(def, result);
  return result;
}

const ownNames = new WeakMap<SchemaSource, readonly string[]>();

/** The type name and the `$id`, read without compiling: a registry holds up to 1,024 schemas. */
function namesIn(source: SchemaDef["source"]): readonly string[] {
  if (source.kind === "unknown") return [];
  let found = ownNames.get(source);
  if (!found) ownNames.set(source, (found = readNames(source)));
  return found;
}

function readNames(source: SchemaSource): string[] {
  if (source.kind === "protobuf") return [source.message_type.replace(/^\./, "")];
  const definition = definitionOf(source);
  const id = (JSON.parse(definition) as { schema?: { $id?: unknown } | null }).schema?.$id;
  return [nameInDefinition(definition), id].filter((name) => typeof name === "string");
}

type Named = Pick<DeclaredSchema, "schema" | "name">;

const sharesName = ({ schema }: Named, source: SchemaDef["source"]): boolean =>
  namesIn(schema.source).some((name) => namesIn(source).includes(name));

const isKin = (declared: Named, { name, source }: Omit<SchemaDef, "id">): boolean =>
  declared.name === undefined ? sharesName(declared, source) : declared.name === name;

/** The registered schemas with the `name` of one of these, else with its type name or `$id`, and these themselves. */
export async function lineageOf(declared: readonly Named[], registry: readonly SchemaEntry[]): Promise<Version[]> {
  const versions: Version[] = [];
  for (const { schema: def, dropped } of registry) {
    const kin = declared.some((one) => isKin(one, def));
    const mayBeItself = (one: Named): boolean =>
      one.schema.source.kind === def.source.kind && namesIn(one.schema.source).join() === namesIn(def.source).join();
    const schema = kin || declared.some(mayBeItself) ? await compileRegistered(def) : undefined;
    if (schema && (kin || declared.some((one) => sameSchema(one.schema, schema))))
      versions.push({ id: def.id, dropped, schema });
  }
  return versions;
}

/** The lineage of a schema that is known by its definition alone, under whatever name it was registered. */
export async function lineageOfDefinition(
  schema: CompiledSchema,
  registry: readonly SchemaEntry[],
): Promise<Version[]> {
  const namesakes = await lineageOf([{ schema }], registry);
  const ids = namesakes.filter((version) => sameSchema(version.schema, schema)).map(({ id }) => id);
  const labels = registry.flatMap(({ schema: { id, name } }) => (ids.includes(id) ? { schema, name } : []));
  return labels.length > 0 ? lineageOf(labels, registry) : namesakes;
}

export type Succession = readonly [old: CompiledSchema, next: CompiledSchema];

/** In a projection's `schemas`, one that arrives while another leaves is an edit of it. One that joins is not. */
export function successionsIn(old: DeclaredProjection | undefined, next: DeclaredProjection | undefined): Succession[] {
  const only = (here?: DeclaredProjection, there?: DeclaredProjection): CompiledSchema[] =>
    here?.schemas?.filter((schema) => !there?.schemas?.some((other) => sameSchema(other, schema))) ?? [];
  const [left, arrived] = [only(old, next), only(next, old)];
  return arrived.flatMap((schema, index): Succession[] => {
    const inOrder = left.length === arrived.length ? left[index] : undefined;
    const before = [inOrder, ...left].find((other) => other && other.name === schema.name) ?? inOrder;
    return before ? [[before, schema]] : [];
  });
}

/** A Schema whose meaning is new to the program. */
export interface SchemaEdit {
  readonly next: DeclaredSchema;
  /** What it was, or the Schema that the same change deletes in its favour. Absent for one that only joins. */
  readonly old?: DeclaredSchema;
}

export function schemaEditsIn({ before, after }: Change): SchemaEdit[] {
  const isIn = (others: readonly DeclaredSchema[], { schema }: DeclaredSchema): boolean =>
    others.some((other) => sameSchema(other.schema, schema));
  const deleted = before.schemas.filter(
    (old) => !isIn(after.schemas, old) && after.schemas.every(({ key }) => key !== old.key),
  );
  const swaps = after.projections.flatMap((next) => {
    const old = deleted.length > 0 && before.projections.find(({ projection }) => projection.id === next.projection.id);
    return old ? successionsIn(old, next) : [];
  });
  return after.schemas.flatMap((next): SchemaEdit[] => {
    const same = before.schemas.find(({ key }) => key === next.key);
    if (same) return sameSchema(same.schema, next.schema) ? [] : [{ old: same, next }];
    if (isIn(before.schemas, next)) return [];
    const swapped = ({ schema }: DeclaredSchema): boolean =>
      swaps.some(([old, arrived]) => sameSchema(old, schema) && sameSchema(arrived, next.schema));
    const old =
      deleted.findLast(swapped) ??
      deleted.findLast(({ name, schema }) => isKin(next, { name, source: schema.source })) ??
      deleted.findLast(({ schema }) => sharesName(next, schema.source));
    return [{ old, next }];
  });
}

export const lineageOfEdit = ({ old, next }: SchemaEdit, registry: readonly SchemaEntry[]): Promise<Version[]> =>
  lineageOf(old ? [old, next] : [next], registry);
