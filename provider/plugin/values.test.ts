import fc from "fast-check";
import { Struct } from "google-protobuf/google/protobuf/struct_pb";
import { UNKNOWN_MARKERS, UNKNOWN_STRING } from "../dynamic/properties";
import { UNKNOWN } from "../lifecycle/types";
import { receive, send } from "./values";

const secret = (value: unknown) => ({ "4dabf18193072939515e22adb298388d": "1b47061264138c4ac30d75fd1eb44270", value });
const bytesOf = (props): Buffer => Buffer.from(Struct.fromJavaScript(props).serializeBinary());
const propsOf = (bytes: Uint8Array) => Struct.deserializeBinary(new Uint8Array(bytes)).toJavaScript();

test("any JSON is read and written as Pulumi's own classes do it", () => {
  const json = fc.jsonValue({ stringUnit: "binary" }).filter((value) => !JSON.stringify(value).includes("__proto__"));
  fc.assert(
    fc.property(json, json, (a, b) => {
      const props = JSON.parse(JSON.stringify({ a, b }));
      expect(receive(bytesOf(props))).toEqual({ props, secrets: [] });
      expect(propsOf(send(props))).toEqual(props);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.each([
  ["an empty key, text, list and object", { "": "", list: [], object: {}, zero: 0, no: false, none: null }],
  ["a byte order mark", { text: "\uFEFFid" }],
  ["a long text", { text: "é".repeat(100_000) }],
  ["300 levels", { deep: Array.from({ length: 300 }).reduce((inner) => ({ inner: [inner] }), 1) }],
  ["a key named __proto__", { options: JSON.parse('{"__proto__":{"a":1}}') }],
])("%s comes back as it was sent", (_, props) => {
  expect(
    JSON.stringify(receive(send(props)).props, null, 1)
      .split(/,?\n/)
      .sort(),
  ).toEqual(JSON.stringify(props, null, 1).split(/,?\n/).sort());
});

test("keys are in one order, however the engine wrote them", () => {
  const { props } = receive(send({ z: 1, a: { y: 1, b: 2 } }));
  expect(JSON.stringify(props)).toBe('{"a":{"b":2,"y":1},"z":1}');
});

test("a secret at any depth is unwrapped, and its property is named", () => {
  const given = { a: secret(secret("x")), b: [{ c: secret([1]) }], d: 1, __provider: secret("code") };
  expect(receive(bytesOf(given))).toEqual({ props: { a: "x", b: [{ c: [1] }], d: 1 }, secrets: ["a", "b"] });
  expect(propsOf(send({ a: "x", d: 1 }, ["a", "absent"]))).toEqual({ a: secret("x"), d: 1 });
});

test.each([...UNKNOWN_MARKERS])("%s is an unknown value, also inside a secret", (marker) => {
  const { props } = receive(bytesOf({ a: [marker], b: secret(marker) }));
  expect(props).toEqual({ a: [UNKNOWN], b: UNKNOWN });
  expect(propsOf(send(props, ["b"]))).toEqual({ a: [UNKNOWN_STRING], b: secret(UNKNOWN_STRING) });
});

test("bytes that are cut short, and values that JSON cannot hold, are refused", () => {
  expect(() => receive(bytesOf({ name: "orders" }).subarray(0, 8))).toThrow();
  expect(() => send({ count: [1n] })).toThrow("The property count holds a value of the type bigint.");
});
