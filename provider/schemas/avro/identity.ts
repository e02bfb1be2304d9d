import { canonicalArray, canonicalJson, canonicalObject, isSchemaArray, isSchemaObject, sha256 } from "../json-text";
import type { SchemaJson, SchemaObject } from "../json-text";
import { wholeNumber } from "./logical-types";
import { fullName, isPrimitive, namespaceOf } from "./model";
import { aliasesIn, nameIn } from "./parse";

// Avro's own parsing canonical form drops defaults, aliases and logical types, so it cannot be a schema's identity.
// Fingerprints are in users' state: what this file computes for a schema must never change.

/** Each `doc`, after the place that it documents. */
type Docs = [place: string, doc: SchemaJson][];

function aliasSet(aliases: readonly string[]): string | undefined {
  return aliases.length > 0 ? canonicalJson([...new Set(aliases)].sort()) : undefined;
}

function normalField(field: SchemaJson, record: string, namespace: string, docs: Docs): string {
  if (!isSchemaObject(field)) return canonicalJson(field);
  const place = `${record}/${field.name as string}`;
  if (field.doc) docs.push([place, field.doc]);
  return canonicalObject(field, (member, key) => {
    if (key === "type") return normalType(member, namespace, `${place}/type`, docs);
    if (key === "aliases") return aliasSet(aliasesIn(field));
    return key === "doc" || (key === "order" && member === "ascending") ? undefined : canonicalJson(member);
  });
}

/** The dot keeps a reference to a record that is named `int` apart from the primitive. No valid name needs an escape. */
function normalReference(name: string, namespace: string): string {
  return isPrimitive(name) ? `"${name}"` : `".${fullName(name, namespace)}"`;
}

function isMeaningful(node: SchemaObject, key: string): boolean {
  return key !== "doc" && !(key === "scale" && node.logicalType === "decimal" && wholeNumber(node.scale) === 0);
}

function normalNamed(node: SchemaObject, enclosing: string, docs: Docs): string {
  const name = nameIn(node, enclosing);
  const namespace = namespaceOf(name);
  return canonicalObject(node, (member, key) => {
    if (key === "name") return canonicalJson(name);
    if (key === "aliases") return aliasSet(aliasesIn(node).map((alias) => fullName(alias, namespace)));
    if (key === "fields" && node.type === "record" && isSchemaArray(member)) {
      return canonicalArray(member, (field) => normalField(field, name, namespace, docs));
    }
    return key !== "namespace" && isMeaningful(node, key) ? canonicalJson(member) : undefined;
  });
}

/**
 * The schema's canonical text, with full names, and without documentation or anything that only spells out a default of
 * the language.
 */
function normalType(node: SchemaJson, namespace: string, place: string, docs: Docs): string {
  if (typeof node === "string") return normalReference(node, namespace);
  if (isSchemaArray(node)) {
    return canonicalArray(node, (branch, index) =>
      typeof branch === "string"
        ? normalReference(branch, namespace)
        : normalType(branch, namespace, `${place}/${index}`, docs),
    );
  }
  if (!isSchemaObject(node)) return canonicalJson(node);
  if (node.doc) docs.push([place, node.doc]);
  if (node.type === "record" || node.type === "enum" || node.type === "fixed") {
    return normalNamed(node, namespace, docs);
  }
  const holder = node.type === "array" ? "items" : node.type === "map" ? "values" : "type";
  const inner = normalType(node[holder] ?? null, namespace, holder === "type" ? place : `${place}/*`, docs);
  if (Object.keys(node).every((key) => key === holder || !isMeaningful(node, key))) return inner;
  return canonicalObject(node, (member, key) => {
    if (key === holder) return inner;
    return isMeaningful(node, key) ? canonicalJson(member) : undefined;
  });
}

/** Takes a schema that `parseAvro` accepted. */
export function identify(document: SchemaJson): { fingerprint: string; documentation: string } {
  const docs: Docs = [];
  const fingerprint = sha256(`avro\n${normalType(document, "", "", docs)}`);
  return { fingerprint, documentation: docs.length > 0 ? sha256(canonicalJson(docs)).slice(0, 16) : "" };
}
