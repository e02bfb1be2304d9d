import { join } from "node:path";
import fc from "fast-check";
import { format, loadProtobuf } from "../provider/schemas/protobuf";
import { workspace } from "../provider/schemas/protobuf/fixtures/protos";

const { write } = workspace();
const settings = { seed: 4, numRuns: 25 };

const field = fc.record({
  label: fc.constantFrom("", "optional", "repeated", "map"),
  type: fc.constantFrom("int32", "sint64", "double", "string", "bytes", "Kind", "M0", "M1", "M2"),
});
const fields = fc.array(field, { minLength: 1, maxLength: 6 });
const schema = fc.tuple(fields, fields, fields);
const choices = fc.infiniteStream(fc.nat(1000));

type Schema = typeof schema extends fc.Arbitrary<infer Value> ? Value : never;

/** Writes the schema out in the way that `stream` picks, and compiles it. */
async function spelled(messages: Schema, stream: Iterator<number>) {
  const draw = (): number => stream.next().value;
  const pick = <Item>(...items: Item[]) => items[draw() % items.length]!;
  const shuffle = (items: string[]) =>
    items
      .map((item) => [draw(), item] as const)
      .sort(([a], [b]) => a - b)
      .map(([, item]) => item);
  const lines = (items: string[]) =>
    shuffle(items)
      .map((item) => item + pick(" ", "\n", "\r\n\t", " // note\n", " /* } */ "))
      .join("");

  const declarations = messages.map((message, index) => {
    const members = message.map(({ label, type }, at) => {
      const name = /^[A-Z]/.test(type) ? pick("", "shop.", ".shop.") + type : type;
      const options = shuffle([`json_name = "field${at}"`, "deprecated = false"]).slice(draw() % 3);
      const declared = label === "map" ? `map<string, ${name}>` : `${label} ${name}`;
      return `${declared} field_${at} = ${pick("", "0x")}${at + 1}${options.length > 0 ? ` [${options}]` : ""};`;
    });
    return `message M${index} { ${lines(members)} }`;
  });
  const kind = `enum Kind { NONE = 0; ${lines(["ONE = 1;", "TWO = 2;"])} }`;
  const unused = `message Unused${draw()} { int32 a = 1; }`;
  const head = () => `${pick("", "\uFEFF")}syntax = "proto3"; package shop;\n`;
  const [main, other] = [`main${draw()}.proto`, `lib${draw()}/kind.proto`];
  const files = pick(
    { [main]: head() + lines([...declarations, kind]) },
    { [main]: `${head()}import "${other}";${lines(declarations)}`, [other]: head() + lines([kind, unused]) },
    { [main]: `${head()}import "${other}";${unused}`, [other]: head() + lines([...declarations, kind]) },
  );
  return format.compile(await loadProtobuf({ file: join(write(files), main), messageType: "shop.M0" }));
}

test("respelling changes no fingerprint and gives no finding", () =>
  fc.assert(
    fc.asyncProperty(schema, choices, async (messages, stream) => {
      const [previous, next] = [await spelled(messages, stream), await spelled(messages, stream)];
      expect([next.fingerprint, next.documentation]).toEqual([previous.fingerprint, previous.documentation]);
      expect(format.compare(previous, next, "backward")).toEqual({ verdict: "compatible", findings: [] });
    }),
    settings,
  ));

test("another type for a field changes the fingerprint, however it is spelled", () =>
  fc.assert(
    fc.asyncProperty(schema, field, choices, async (messages, { type }, stream) => {
      const [[first, ...rest], ...others] = messages;
      fc.pre(type !== first!.type);
      const edited = await spelled([[{ ...first!, type }, ...rest], ...others], stream);
      expect(edited.fingerprint).not.toBe((await spelled(messages, stream)).fingerprint);
    }),
    settings,
  ));
