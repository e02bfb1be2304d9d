import { finding, isError, nearest, type Code, type Finding } from "../../findings";
import type { Comparison } from "../types";
import { walk } from "../walk";
import { reinterpretation, type Reinterpretation } from "./logical-types";
import { branchesOf, isNamed, label, shortName } from "./model";
import type { AvroType, EnumType, Field, NamedType, RecordType } from "./model";

/** The types that each written type is promoted to. */
const PROMOTIONS: Partial<Record<AvroType["kind"], readonly AvroType["kind"][]>> = {
  int: ["long", "float", "double"],
  long: ["float", "double"],
  float: ["double"],
  string: ["bytes"],
  bytes: ["string"],
};

const REINTERPRETATIONS: Record<
  Exclude<Reinterpretation, "same">,
  readonly [Code, consequence: string, remedy: string]
> = {
  different: [
    "avro/logical-type-changed",
    "the same stored value would mean something else",
    "Keep the logical type, and put the new one in a new field with a default.",
  ],
  decimal: [
    "avro/decimal-changed",
    "decimals resolve only when precision and scale are equal",
    "Add a new field with a default. If only the reader's precision is greater, no value changes and you can waive this.",
  ],
  assumed: [
    "schema/cannot-tell",
    "nothing shows that the values which were written have the meaning that readers will give them",
    "Waive this if they do.",
  ],
  lost: [
    "schema/cannot-tell",
    "readers get the bare value without its meaning",
    "Keep the logical type on both sides, or waive this if readers know the unit.",
  ],
  unknown: [
    "schema/cannot-tell",
    "the specification defines neither logical type",
    "Waive this if your readers treat the two alike.",
  ],
};

interface Pair<Type extends AvroType = AvroType> {
  readonly reader: Type;
  readonly writer: Type;
  /** Set once a reader's branch has been chosen for the writer's. */
  readonly matched?: true;
}

/** Where a pair is met, and how to word what is found there. */
interface Place {
  readonly path: string;
  readonly backward: boolean;
  readonly report: (item: Finding) => void;
  readonly descend: (pair: Pair, path: string) => void;
}

const subject = ({ path }: Place): string => path || "The schema";
const victims = ({ backward }: Place): string =>
  backward ? "the new schema cannot read existing records" : "readers on the old schema cannot read new records";

/** What reader and writer have, as the old and the new side of the edit. */
function edit({ backward }: Place, read: string, written: string): { old: string; new: string } {
  return backward ? { old: written, new: read } : { old: read, new: written };
}

function answersTo(reader: NamedType, writer: NamedType): boolean {
  return shortName(reader.name) === shortName(writer.name) || reader.aliases.includes(writer.name);
}

/** Finds the branch that a reader takes for a written type: its own type if it is there, else the first that matches. */
function branchFinder(reader: AvroType): (written: AvroType) => AvroType | undefined {
  const branches = branchesOf(reader);
  const key = (type: AvroType): string => (isNamed(type) ? `${type.kind} ${type.name}` : type.kind);
  const exact = new Map(branches.map((branch) => [key(branch), branch]));
  return (written) =>
    exact.get(key(written)) ??
    branches.find((branch) =>
      isNamed(branch) && isNamed(written)
        ? branch.kind === written.kind && answersTo(branch, written)
        : PROMOTIONS[written.kind]?.includes(branch.kind),
    );
}

function missingField(field: Field, { reader, writer }: Pair<RecordType>, place: Place, dropped: Field[]): Finding {
  const path = `${place.path}/${field.name}`;
  const type = label(field.type);
  if (!place.backward) {
    return finding(
      "schema/field-removed",
      path,
      `Field ${field.name} is removed from ${writer.name} and had no default, so ${victims(place)}.`,
      "Keep the field; or give it a default first, and remove it once every reader has that schema.",
      { old: type },
    );
  }
  const alike = dropped.filter((old) => label(old.type) === type).map(({ name }) => name);
  const renamed = alike.length === 1 ? alike[0] : nearest(field.name, alike);
  return finding(
    "schema/field-added",
    path,
    `Field ${field.name} is added to ${reader.name} without a default, so ${victims(place)}.`,
    `Give it a default${renamed ? `, or "aliases": ["${renamed}"] if it is that field renamed` : ""}.`,
    { new: type },
  );
}

/** How many dropped fields are considered when guessing at a rename, which keeps a rewrite of a wide record linear. */
const RENAME_CANDIDATES = 20;

function compareRecords(pair: Pair<RecordType>, place: Place): void {
  const { reader, writer } = pair;
  const dropped = [...writer.fields.values()]
    .filter(({ name }) => !reader.fields.has(name))
    .slice(0, RENAME_CANDIDATES);
  for (const field of reader.fields.values()) {
    const written = [field.name, ...field.aliases].map((name) => writer.fields.get(name)).find(Boolean);
    if (written) {
      const { name } = place.backward ? field : written;
      place.descend({ reader: field.type, writer: written.type }, `${place.path}/${name}`);
    } else if (field.default === undefined) place.report(missingField(field, pair, place, dropped));
  }
}

function compareEnums({ reader, writer }: Pair<EnumType>, place: Place): void {
  const known = new Set(reader.symbols);
  const strangers = writer.symbols.filter((symbol) => !known.has(symbol)).join(", ");
  if (strangers === "" || reader.default !== undefined) return;
  const [code, verb, remedy] = place.backward
    ? ([
        "avro/symbol-removed",
        "loses",
        'Keep every symbol, or give the enum a "default" to read in its place.',
      ] as const)
    : ([
        "avro/symbol-added",
        "gains",
        'Give the enum a "default" first, and add symbols once every reader has it.',
      ] as const);
  const message = `Enum ${reader.name} ${verb} ${strangers}, so ${victims(place)} with such a value.`;
  place.report(
    finding(code, place.path, message, remedy, edit(place, reader.symbols.join(", "), writer.symbols.join(", "))),
  );
}

/** Compares two types that are not unions and are of one kind, or of a kind and its promotion. */
function compareMatched({ reader, writer }: Pair, place: Place): void {
  if (reader.kind === "record" && writer.kind === "record") return compareRecords({ reader, writer }, place);
  if (reader.kind === "enum" && writer.kind === "enum") return compareEnums({ reader, writer }, place);
  if ("element" in reader && "element" in writer) {
    return place.descend({ reader: reader.element, writer: writer.element }, `${place.path}/*`);
  }
  const change = (code: Code, consequence: string, remedy: string): void => {
    const detail = edit(place, label(reader), label(writer));
    const message = `${subject(place)} changes from ${detail.old} to ${detail.new}, and ${consequence}.`;
    place.report(finding(code, place.path, message, remedy, detail));
  };
  if (reader.kind === "fixed" && writer.kind === "fixed" && reader.size !== writer.size) {
    change("avro/size-changed", victims(place), "Keep the size, and put the new one in a new field with a default.");
  }
  const meaning = reinterpretation(reader, writer);
  if (meaning !== "same") change(...REINTERPRETATIONS[meaning]);
}

function renamedType({ reader, writer }: Pair<NamedType>, place: Place): Finding {
  const detail = edit(place, reader.name, writer.name);
  return finding(
    "avro/name-changed",
    place.path,
    `The ${reader.kind} ${detail.old} is renamed to ${detail.new}, so ${victims(place)}.`,
    place.backward ? `Add "aliases": ["${detail.old}"] to it.` : "Keep the name: only a reader's aliases count.",
    detail,
  );
}

function onlyNamed(types: readonly AvroType[]): NamedType | undefined {
  const named = types.filter(isNamed);
  return named.length === 1 ? named[0] : undefined;
}

/** Resolves each branch of the writer against the reader. A type that is no union counts as its only branch. */
function compareBranches({ reader, writer }: Pair, place: Place): void {
  const branchFor = branchFinder(reader);
  const matches = new Map(branchesOf(writer).map((written) => [written, branchFor(written)]));
  const unread = branchesOf(writer).filter((written) => !matches.get(written));
  const taken = new Set(matches.values());
  const spare = branchesOf(reader).filter((branch) => !taken.has(branch));
  const [lost, gained] = [unread, spare].map(onlyNamed);
  if (lost && gained?.kind === lost.kind) {
    // One name gave way to another. Its contents are compared too, so that waiving the rename hides nothing.
    place.report(renamedType({ reader: gained, writer: lost }, place));
    matches.set(lost, gained);
  }
  for (const [written, branch] of matches) {
    if (branch) place.descend({ reader: branch, writer: written, matched: true }, place.path);
  }
  const unreadable = unread.filter((written) => !matches.get(written));
  if (unreadable.length === 0) return;
  const detail = edit(place, label(reader), label(writer));
  const which = writer.kind === "union" ? ` that hold ${unreadable.map(label).join(" or ")}` : "";
  place.report(
    finding(
      "schema/type-changed",
      place.path,
      `${subject(place)} changes from ${detail.old} to ${detail.new}, so ${victims(place)}${which}.`,
      place.backward
        ? "Keep the old type as a branch of a union, or put the new type in a new field with a default."
        : "Keep the type, and put the new one in a new field.",
      detail,
    ),
  );
}

/** The specification's schema resolution, asked of every record that `writer` can write. */
export function compareAvro(previous: AvroType, next: AvroType, direction: "backward" | "forward"): Comparison {
  const backward = direction === "backward";
  const findings: Finding[] = [];
  const report = (item: Finding): void => void findings.push(item);
  walk<Pair>(
    backward ? { reader: next, writer: previous } : { reader: previous, writer: next },
    (pair) => (pair.matched && isNamed(pair.reader) ? [pair.reader, pair.writer] : []),
    (pair, path, descend) =>
      (pair.matched ? compareMatched : compareBranches)(pair, { path, backward, report, descend }),
  );
  const verdict = findings.some(isError) ? "breaking" : findings.length > 0 ? "unknown" : "compatible";
  return { verdict, findings };
}
