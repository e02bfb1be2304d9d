import { canonicalJson, isSchemaArray, isSchemaObject, sha256, type SchemaJson, type SchemaObject } from "../json-text";
import { wholeNumber } from "./logical-types";
import { fullName, isPrimitive, namespaceOf } from "./model";
import { aliasesIn, nameIn } from "./parse";

// Avro's own parsing canonical form drops defaults, aliases and logical types, so it cannot be a schema's identity.
// Fingerprints are in users' state: what this file computes for a schema must never change.

/** Each `doc`, after the place that it documents. */
type Docs = [place: string, doc: SchemaJson][];

function aliasSet(aliases: readonly string[]): SchemaObject {
  return aliases.length > 0 ? { aliases: [...new Set(aliases)].sort() } : {};
}

function normalField(field: SchemaJson, record: string, docs: Docs): SchemaJson {
  if (!isSchemaObject(field)) return field;
  const { doc, aliases, order, ...meaning } = field;
  const place = `${record}/${field.name as string}`;
  if (doc) docs.push([place, doc]);
  return {
    ...meaning,
    ...aliasSet(aliasesIn(field)),
    ...(order !== undefined && order !== "ascending" && { order }),
    type: normalType(field.type ?? null, namespaceOf(record), `${place}/type`, docs),
  };
}

function normalNamed(node: SchemaObject, enclosing: string, docs: Docs): SchemaJson {
  const { namespace, aliases, ...meaning } = node;
  const name = nameIn(node, enclosing);
  const fields = node.type === "record" && isSchemaArray(node.fields) && node.fields;
  return {
    ...meaning,
    name,
    ...aliasSet(aliasesIn(node).map((alias) => fullName(alias, namespaceOf(name)))),
    ...(fields && { fields: fields.map((field) => normalField(field, name, docs)) }),
  };
}

/** The schema with full names, and without documentation or anything that only spells out a default of the language. */
function normalType(node: SchemaJson, namespace: string, place: string, docs: Docs): SchemaJson {
  if (typeof node === "string") {
    // The dot keeps a reference to a record that is named `int` apart from the primitive.
    return isPrimitive(node) ? node : `.${fullName(node, namespace)}`;
  }
  if (isSchemaArray(node)) return node.map((branch, index) => normalType(branch, namespace, `${place}/${index}`, docs));
  if (!isSchemaObject(node)) return node;
  const { doc, scale, ...rest } = node;
  if (doc) docs.push([place, doc]);
  const impliedScale = scale === undefined || (node.logicalType === "decimal" && wholeNumber(scale) === 0);
  const meaning: SchemaObject = impliedScale ? rest : { ...rest, scale };
  if (node.type === "record" || node.type === "enum" || node.type === "fixed") {
    return normalNamed(meaning, namespace, docs);
  }
  const key = node.type === "array" ? "items" : node.type === "map" ? "values" : "type";
  const inner = normalType(node[key] ?? null, namespace, key === "type" ? place : `${place}/*`, docs);
  return Object.keys(meaning).length === 1 ? inner : { ...meaning, [key]: inner };
}

/** Takes a schema that `parseAvro` accepted. */
export function identify(document: SchemaJson): { fingerprint: string; documentation: string } {
  const docs: Docs = [];
  const fingerprint = sha256(`avro\n${canonicalJson(normalType(document, "", "", docs))}`);
  return { fingerprint, documentation: docs.length > 0 ? sha256(canonicalJson(docs)).slice(0, 16) : "" };
}
