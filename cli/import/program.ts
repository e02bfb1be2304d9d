import type { Kind, Props } from "../../provider/resources";
import { sourceOfDefinition } from "../../provider/schemas";
import { indentedJson, MAX_SCHEMA_BYTES, parseSchemaText } from "../../provider/schemas/json-text";
import { sourceKey, type Source } from "../../provider/wire";
import type { Found } from "./survey";

/** Stands in an input for another resource of the program. */
export class Reference {
  constructor(
    readonly name: string,
    readonly kind: Kind,
  ) {}
}

export interface Declaration {
  readonly kind: Kind;
  /** Its name in the program: an identifier in every language, whatever the object is called. */
  readonly name: string;
  readonly id: string;
  readonly inputs: Props;
}

export type Files = Map<string, string | Uint8Array>;

export interface Program {
  readonly declarations: readonly Declaration[];
  readonly files: Files;
}

const LONGEST_NAME = 60;

function wordsOf({ kind, id, inputs }: Found): string[] {
  const text =
    kind === "Schema"
      ? String((inputs.name as string | undefined) ?? `id ${id}`)
      : kind === "Topic" || kind === "ProjectionBinding"
        ? decodeURIComponent(id)
        : id;
  return (
    text
      .normalize("NFKD")
      .replace(/\p{M}/gu, "")
      .slice(0, LONGEST_NAME)
      .match(/[A-Za-z0-9]+/g) ?? []
  );
}

/** Unique also where letter case does not count, since schema files are named after their resources. */
function namer(): (found: Found) => string {
  const taken = new Set<string>();
  return (found) => {
    const noun = found.kind === "ProjectionBinding" ? "Binding" : found.kind;
    const words = wordsOf(found);
    const ordered = /^\d/.test(words[0] ?? "") ? [noun, ...words] : [...words, noun];
    const base = ordered
      .map((word, index) => (index === 0 ? word.charAt(0).toLowerCase() : word.charAt(0).toUpperCase()) + word.slice(1))
      .join("");
    let name = base;
    for (let count = 2; taken.has(name.toLowerCase()); count++) name = `${base}${count}`;
    taken.add(name.toLowerCase());
    return name;
  };
}

/** The id is left out: adoption finds the schema by its meaning and name, and a later edit can then get a new id. */
function schemaInputs({ definition, name: label, version }: Props, name: string, files: Files): Props {
  const source = sourceOfDefinition(String(definition));
  const file = `schemas/${name}${{ avro: ".avsc", json_schema: ".json", protobuf: ".binpb" }[source.kind]}`;
  if (source.kind === "protobuf") {
    files.set(file, source.descriptor_set);
    return { name: label, version, protobuf: { descriptorSet: file, messageType: source.message_type } };
  }
  const indented = `${indentedJson(parseSchemaText(source.schema))}\n`;
  files.set(file, Buffer.byteLength(indented) > MAX_SCHEMA_BYTES ? source.schema : indented);
  return { name: label, version, file };
}

/** Names the resources, moves schemas into files, and turns the names of declared objects into references. */
export function arrange(found: readonly Found[]): Program {
  const nameOf = namer();
  const named = found.map((one) => ({ ...one, name: nameOf(one) }));
  const references = new Map(named.map(({ kind, id, name }) => [`${kind} ${id}`, new Reference(name, kind)]));
  const link = (kind: Kind, id: unknown): unknown => (typeof id === "string" && references.get(`${kind} ${id}`)) || id;
  const files: Files = new Map();

  function linked({ kind, name, inputs }: Declaration): Props {
    if (kind === "Schema") return schemaInputs(inputs, name, files);
    if (kind === "Topic") return { ...inputs, stream: link("Stream", inputs.stream) };
    if (kind !== "ProjectionBinding") return inputs;
    const source = inputs.source as Source;
    return {
      ...inputs,
      source: references.get(`Topic ${sourceKey(source)}`) ?? { ...source, stream: link("Stream", source.stream) },
      allowedProjections: (inputs.allowedProjections as string[] | undefined)?.map((id) => link("Projection", id)),
      defaultProjection: link("Projection", inputs.defaultProjection),
      targets: (inputs.targets as Props[] | undefined)?.map((target) => ({
        ...target,
        backend: link("Backend", target.backend),
      })),
    };
  }

  return { declarations: named.map((one) => ({ ...one, inputs: linked(one) })), files };
}
