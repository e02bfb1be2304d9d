import { join } from "node:path";
import { format, loadProtobuf } from ".";
import { edits } from "./fixtures/cases";
import { edition, proto2, proto3, workspace } from "./fixtures/protos";

const space = workspace();
const SAME = true;
const CHANGED = false;

describe.each([
  [
    "proto3",
    proto3,
    [
      ["order and comments", "int32 a = 1; string b = 2;", "/* b */ string b = 2; int32 a = 0x1; // a\n", SAME],
      ["a type that is not reached", "int32 a = 1;", "int32 a = 1; message N {} enum E { X = 0; }", SAME],
      [
        "options that state the default",
        "repeated int32 a_b = 1;",
        'repeated int32 a_b = 1 [packed = true, json_name = "aB"];',
        SAME,
      ],
      ["an option for code generators", "int64 a = 1;", "int64 a = 1 [jstype = JS_STRING];", SAME],
      [
        "reservations split or joined",
        'reserved 1 to 3; reserved "a", "b";',
        'reserved 3, 1, 2; reserved "b", "a";',
        SAME,
      ],
      [
        "the order of oneofs",
        "oneof x { int32 a = 1; } oneof y { int32 b = 2; }",
        "oneof y { int32 b = 2; } oneof x { int32 a = 1; }",
        SAME,
      ],
      ["a name", 'int32 a = 1 [json_name = "k"];', 'int32 b = 1 [json_name = "k"];', CHANGED],
      ["a number", "int32 a = 1;", "int32 a = 2;", CHANGED],
      ["a type", "int32 a = 1;", "uint32 a = 1;", CHANGED],
      ["a label", "string a = 1;", "repeated string a = 1;", CHANGED],
      ["presence", "int32 a = 1;", "optional int32 a = 1;", CHANGED],
      ["json_name", "int32 a = 1;", 'int32 a = 1 [json_name = "b"];', CHANGED],
      ["packed", "repeated int32 a = 1;", "repeated int32 a = 1 [packed = false];", CHANGED],
      ["a oneof", "optional int32 a = 1;", "oneof x { int32 a = 1; }", CHANGED],
      ["an enum value", "enum E { X = 0; } E e = 1;", "enum E { X = 0; Y = 1; } E e = 1;", CHANGED],
      ["a map's value", "map<string, int32> m = 1;", "map<string, int64> m = 1;", CHANGED],
      ["a reservation", "reserved 1;", "", CHANGED],
    ],
  ],
  [
    "proto2",
    proto2,
    [
      [
        "a default's spelling",
        "optional double a = 1 [default = 1e2];",
        "optional double a = 1 [default = 100];",
        SAME,
      ],
      [
        "a default past 2^53",
        "optional int64 a = 1 [default = 9007199254740992];",
        "optional int64 a = 1 [default = 9007199254740993];",
        CHANGED,
      ],
      [
        "space in a default",
        'optional string a = 1 [default = "a b"];',
        'optional string a = 1 [default = "a  b"];',
        CHANGED,
      ],
      [
        "the first enum value, which is the default",
        "enum E { X = 1; Y = 2; } optional E e = 1;",
        "enum E { Y = 2; X = 1; } optional E e = 1;",
        CHANGED,
      ],
    ],
  ],
  [
    "an edition",
    edition,
    [
      ["a feature that states the default", "int32 a = 1;", "int32 a = 1 [features.field_presence = EXPLICIT];", SAME],
      ["a feature", "int32 a = 1;", "int32 a = 1 [features.field_presence = IMPLICIT];", CHANGED],
    ],
  ],
] as const)("in %s", (_, wrap, cases) => {
  const pair = edits(space, wrap, cases);
  test.each<any>(cases.map(([name, , , same]) => [name, same ? "keeps" : "changes"]))(
    "%s %s the fingerprint",
    async (name, verb) => {
      const [previous, next] = await pair(name);
      expect(previous.fingerprint === next.fingerprint).toBe(verb === "keeps");
      expect(next.documentation).toBe("");
    },
  );
});

test("proto2, proto3 and editions differ", async () => {
  const schemas = await Promise.all([proto2, proto3, edition].map((wrap) => space.compile(wrap("message A {}"))));
  expect(new Set(schemas.map(({ fingerprint }) => fingerprint)).size).toBe(3);
});

test("deprecation is documentation", async () => {
  const [plain, marked] = await edits(space, proto3, [["", "int32 a = 1;", "int32 a = 1 [deprecated = true];"]])("");
  expect(marked.fingerprint).toBe(plain.fingerprint);
  expect(marked.documentation).not.toBe(plain.documentation);
});

test.each([
  ["kinds.proto", "kinds.Kinds", "9f18f212e525dafe26ad46176a534f1034c8de3d524c311a8f6889de1f356313"],
  ["legacy.proto", "legacy.Legacy", "bd80da9f65bd4bf40c0c4be121b9f232b48213c7caf813514fbc6b91210744f9"],
])("%s keeps the fingerprint that users' state holds", async (file, messageType, pinned) => {
  const source = await loadProtobuf({ file: join(__dirname, "fixtures", file), messageType });
  expect(format.compile(source).fingerprint).toBe(pinned);
});
