import fc from "fast-check";
import { avro, avroText, decimal, enumOf, fixed, logical, oneField, record, schemas } from "./fixtures/schemas";

const RUNS = { seed: 4, numRuns: 150 };
const namespaceOf = (name: string) => name.slice(0, name.lastIndexOf("."));

function respell(schema: any, flip: () => boolean): string {
  const relative = (name: string, namespace: string) =>
    namespaceOf(name) === namespace && flip() ? name.slice(namespace.length + 1) : name;
  const dressed = (node: any) => {
    const entries = Object.entries({ ...node, ...(flip() && { doc: "Words." }) });
    return Object.fromEntries(flip() ? entries.reverse() : entries);
  };
  const type = (node: any, enclosing: string): any => {
    if (Array.isArray(node)) return node.map((branch) => type(branch, enclosing));
    if (typeof node === "string") {
      const name = node.includes(".") ? relative(node, enclosing) : node;
      return flip() ? dressed({ type: name }) : name;
    }
    if (node.items) return dressed({ ...node, items: type(node.items, enclosing) });
    if (node.values) return dressed({ ...node, values: type(node.values, enclosing) });
    if (!node.name) return dressed(node);
    const namespace = namespaceOf(node.name);
    return dressed({
      ...node,
      ...(flip()
        ? { name: node.name.slice(namespace.length + 1), namespace }
        : { name: relative(node.name, enclosing) }),
      aliases: (node.aliases ?? []).map((alias: string) => relative(alias, namespace)).reverse(),
      fields: node.fields?.map((field: any) =>
        dressed({ ...field, type: type(field.type, namespace), ...(flip() && { order: "ascending", aliases: [] }) }),
      ),
    });
  };
  const text = JSON.stringify(type(schema, ""), null, flip() ? "\t" : 0);
  const saved = flip() ? `\uFEFF${text.replaceAll("\n", "\r\n")}\r\n` : text;
  return flip() ? saved.replaceAll("1.5", "15e-1").replaceAll("a b", "\\u0061 b") : saved;
}

test("respelling never changes a fingerprint", () => {
  fc.assert(
    fc.property(schemas, fc.infiniteStream(fc.boolean()), (schema, flips) => {
      expect(avroText(respell(schema, () => flips.next().value)).fingerprint).toBe(avro(schema).fingerprint);
    }),
    RUNS,
  );
});

function objectsIn(node: any): any[] {
  if (typeof node !== "object" || node === null) return [];
  return [...(Array.isArray(node) ? [] : [node]), ...Object.values(node).flatMap(objectsIn)];
}

/** Each changes the meaning of the objects that it applies to, and answers whether it applied. */
const EDITS: ((node: any) => unknown)[] = [
  (node) => node.name && (node.aliases = [...(node.aliases ?? []), "Extra"]),
  (node) => node.default === "a b" && (node.default = "a  b"),
  (node) => typeof node.default === "number" && (node.default += 1),
  (node) => "default" in node && delete node.default,
  (node) => node.logicalType && (node.logicalType = "timestamp-micros"),
  (node) => node.symbols?.push("Z"),
  (node) => node.symbols?.length > 1 && node.symbols.reverse(),
  (node) => node.size && (node.size += 1),
  (node) => node.fields?.push({ name: "added", type: "null" }),
  (node) => /^f\d$/.test(node.name) && (node.name += "x"),
  (node) => /^f\d$/.test(node.name) && (node.order = "descending"),
  (node) => node.type === "int" && (node.type = "long"),
  (node) => Array.isArray(node.type) && node.type.reverse(),
];

test("a change of meaning anywhere changes the fingerprint", () => {
  fc.assert(
    fc.property(schemas, fc.nat(), (schema, choice) => {
      const at = choice % objectsIn(schema).length;
      const edited = EDITS.flatMap((edit) => {
        const copy = JSON.parse(JSON.stringify(schema));
        return edit(objectsIn(copy)[at]) ? [avro(copy).fingerprint] : [];
      });
      expect(new Set([avro(schema).fingerprint, ...edited]).size).toBe(edited.length + 1);
    }),
    RUNS,
  );
});

test("integers past 2^53 are told apart", () => {
  const withDefault = (digits: string) =>
    avroText(`{"type":"record","name":"R","fields":[{"name":"a","type":"long","default":${digits}}]}`).fingerprint;
  expect(withDefault("9007199254740993")).not.toBe(withDefault("9007199254740992"));
});

test("a decimal's scale is 0 when left out", () => {
  expect(avro(decimal(4, 0)).fingerprint).toBe(avro(decimal(4)).fingerprint);
  expect(avro(decimal(4, 1)).fingerprint).not.toBe(avro(decimal(4)).fingerprint);
});

test("a key named doc is meaning inside a default, and so is an attribute of another tool", () => {
  const withDefault = (doc: string) => avro(oneField({ type: "map", values: "string" }, { default: { doc } }));
  expect(withDefault("a").fingerprint).not.toBe(withDefault("b").fingerprint);
  expect(avro({ type: "string", "avro.java.string": "String" }).fingerprint).not.toBe(avro("string").fingerprint);
});

test("documentation has a hash of its own, which sees where a doc stands", () => {
  const [none, onField, reworded, onRecord] = [
    oneField("int"),
    oneField("int", { doc: "Count." }),
    oneField("int", { doc: "Total." }),
    { ...oneField("int"), doc: "Count." },
  ].map(avro);
  expect(none.documentation).toBe("");
  expect(new Set([none, onField, reworded, onRecord].map((schema) => schema.documentation)).size).toBe(4);
  expect(new Set([none, onField, reworded, onRecord].map((schema) => schema.fingerprint)).size).toBe(1);
});

test("fingerprints that users have in their state stay the same", () => {
  const order = {
    ...record({
      at: logical("long", "timestamp-micros"),
      price: decimal(9, 2),
      state: enumOf(["OPEN", "PAID"], { default: "OPEN", aliases: ["Status"] }),
      digest: fixed(16),
      tags: { type: "map", values: { type: "array", items: "E" } },
      parent: ["null", "R"],
    }),
    namespace: "shop",
  };
  expect(
    ["string", oneField("double", { default: 100, doc: "Words." }), order].map((s) => avro(s).fingerprint),
  ).toEqual([
    "e036cb14e6a61d88fa84cd0d24763844e85334544cbed669528cf624eb3f7b63",
    "acb56b5e532435ce1b239df385f5443fda25b01e1fa06027a1cf4db3166da2e5",
    "c6badce32a17d2d1bac67803c68341f8e4bee210926aa7c99cb0c638dd0b3e44",
  ]);
});
