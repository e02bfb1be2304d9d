import { behaviourOf } from "../resources/behaviours";
import type { BindingInputs } from "../resources/binding/inputs";
import { retentionText, wireRetention } from "../resources/binding/retention";
import { tableKey } from "../resources/binding/target-rules";
import { allowedOf, type FullTarget } from "../resources/binding/wire-form";
import type { Kind } from "../resources/definitions";
import { pathText, type Draft } from "../resources/draft";
import { sourceText } from "../resources/names";
import { differences, type Difference } from "../resources/plan";
import type { ProjectionInputs } from "../resources/projection/inputs";
import { wireFields } from "../resources/projection/wire-form";
import { compileDefinition, SOURCE_KEYS } from "../resources/schema/definition";
import type { CheckedSchemaInputs } from "../resources/schema/inputs";
import { describeEdits, type Edit } from "../schemas";
import type { IndexField } from "../wire";
import { groupBy, targetsOf } from "./program";
import type { Step } from "./steps";
import { named, present, shown, without } from "./wording";

/** Puts one input's change in the field's words. With nothing to say, the differing paths are listed. */
type Phrasing<I> = (old: Draft<I>, next: Draft<I>) => string[] | Promise<string[]>;
type Phrasings<I> = { readonly [Key in keyof I]?: Phrasing<I> };

const DEFINING: readonly string[] = [...SOURCE_KEYS, "format", "fingerprint", "definition"];

function schemaEdit({ path, change, old, new: now }: Edit): string {
  const place = path === "" ? "The record" : `Field "${path}"`;
  if (change === "retyped") return `${place} changes type from ${old} to ${now}.`;
  return `${place} (${now ?? old}) is ${change}.`;
}

const schema: Phrasings<CheckedSchemaInputs> = {
  async definition({ values: old }, { values: next }) {
    if (!old.definition || !next.definition) return ["Its definition changes."];
    if (old.fingerprint === next.fingerprint) return ["Its documentation changes."];
    const edits = describeEdits(await compileDefinition(old.definition), await compileDefinition(next.definition));
    return present([
      old.format !== next.format && `Its format goes from ${old.format} to ${next.format}.`,
      ...edits.map(schemaEdit),
      edits.length === 0 && "Its rules or its encoding change, while decoded records keep the same fields.",
    ]);
  },
  compatibleWith: () => ["The schemas that it must be compatible with change."],
  samples: () => ["Its sample records change."],
};

const column = ({ pointer, field_type: type }: IndexField): string => `"${pointer}"${type ? ` as ${type}` : ""}`;

const projection: Phrasings<ProjectionInputs> = {
  fields(old, next) {
    const [before, after] = [wireFields(old.values.fields ?? []), wireFields(next.values.fields ?? [])];
    const earlier = new Map(before.map((field) => [field.name, column(field)]));
    const edits = present([
      ...after.map((field) => {
        const was = earlier.get(field.name);
        if (was === undefined) return `Field "${field.name}" is added, read from ${column(field)}.`;
        return was !== column(field) && `Field "${field.name}" is read from ${column(field)} instead of ${was}.`;
      }),
      ...without(before, after, ({ name }) => name).map(({ name }) => `Field "${name}" is removed.`),
    ]);
    return edits.length > 0 ? edits : ["Its fields are listed in another order."];
  },
  schemas: () => ["The schemas that its fields are checked against change."],
  samples: () => ["Its sample records change."],
};

const table = ({ table: name, backend }: FullTarget): string => `Table "${name}" on "${backend}"`;

const binding: Phrasings<BindingInputs> = {
  source: ({ values: { source: old } }, { values: { source: next } }) =>
    old && next ? [`Its source goes from topic "${sourceText(old)}" to "${sourceText(next)}".`] : [],
  allowedProjections(old, next) {
    const [before, after] = [allowedOf(old.values), allowedOf(next.values)];
    return [
      ...without(after, before).map((id) => `Projection "${id}" is now admitted.`),
      ...without(before, after).map((id) => `Projection "${id}" is no longer admitted.`),
    ];
  },
  targets(old, next) {
    const [before, after] = [targetsOf(old) ?? [], targetsOf(next) ?? []];
    return [
      ...without(after, before, tableKey).map((target) => `${table(target)} becomes a target.`),
      ...without(before, after, tableKey).map((target) => `${table(target)} is no longer a target.`),
    ];
  },
  retention(old, next) {
    const [from, to] = [old, next].map(({ values }) => retentionText(wireRetention(values.retention)));
    return [`Retention goes from ${from} to ${to}.`];
  },
};

const PHRASINGS = { Schema: schema, Projection: projection, ProjectionBinding: binding } as unknown as Partial<
  Record<Kind, Readonly<Record<string, Phrasing<unknown> | undefined>>>
>;

function plainly({ path, old, next }: Difference): string {
  if (old === undefined) return `"${pathText(path)}" is set to ${shown(next)}.`;
  if (next === undefined) return `"${pathText(path)}" is no longer ${shown(old)}.`;
  return `"${pathText(path)}" goes from ${shown(old)} to ${shown(next)}.`;
}

/** What the core's diff finds, by input. A secret input has no differences to show, and is there if the engine saw any. */
export async function changedInputs(step: Step): Promise<Map<string, Difference[]>> {
  const { kind, before, after, secrets, differing } = step;
  if (!before || !after) return new Map();
  const inputOf = (key: string): string => (kind === "Schema" && DEFINING.includes(key) ? "definition" : key);
  const found = await differences(behaviourOf(kind), before.draft, after, before.id);
  const changed = groupBy(found, ({ path }) => [inputOf(String(path[0]))]);
  for (const key of secrets) if (differing.includes(key)) changed.set(inputOf(key), []);
  // An allocated id is no edit of the program, and the effects tell of it.
  if (kind === "Schema" && !("schemaId" in after.raw)) changed.delete("schemaId");
  return changed;
}

/** A new resource's main inputs. */
function introduction({ kind, after }: Step): string[] {
  if (kind !== "Projection") return [];
  const { fields = [], graph } = (after?.values ?? {}) as Partial<ProjectionInputs>;
  const [names, labels] = [fields.map(({ name }) => name), graph?.nodes.map(({ label }) => label) ?? []];
  return present([
    names.length > 0 && `It extracts the ${named("field", names)}.`,
    labels.length > 0 && `It builds a graph with the ${named("node label", labels)}.`,
  ]);
}

export async function editsOf(step: Step, changed: ReadonlyMap<string, readonly Difference[]>): Promise<string[]> {
  const { kind, before, after, secrets } = step;
  if (!before || !after) return introduction(step);
  const edits: string[][] = [];
  for (const [key, found] of changed) {
    if (secrets.includes(key) || found.length === 0) edits.push([`"${key}" changes. Its value is secret.`]);
    else if (after.unknown.includes(key)) edits.push([`"${key}" may change: its value is not known until up.`]);
    else {
      const phrased = (await PHRASINGS[kind]?.[key]?.(before.draft, after)) ?? [];
      edits.push(phrased.length > 0 ? phrased : found.map(plainly));
    }
  }
  return edits.flat();
}
