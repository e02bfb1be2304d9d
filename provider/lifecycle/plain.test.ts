import { plain } from "./plain";

test.each([
  ["undefined", { a: { b: undefined }, c: [undefined] }, { a: {}, c: [null] }],
  ["a hole in a list", { a: Array(1) }, { a: [null] }],
  ["a number that JSON lacks", { a: [NaN, { b: -Infinity }], c: -0 }, { a: [null, { b: null }], c: 0 }],
  ["a date", { a: [new Date(0)] }, { a: ["1970-01-01T00:00:00.000Z"] }],
  ["a function", { a: { b() {} } }, { a: {} }],
])("%s comes out as JSON has it", (_, given, expected) => {
  expect(plain(given)).toEqual(expected);
  expect(JSON.stringify(plain(given), (_, value) => (value === undefined ? "left in" : value))).not.toMatch("left in");
});

test("a marker is replaced at any depth, and the given value is left alone", () => {
  const given = { a: [{ b: "?" }], c: "??" };
  expect(plain(given, new Set(["?"]), "unknown")).toEqual({ a: [{ b: "unknown" }], c: "??" });
  expect(given.a[0].b).toBe("?");
});

test("what JSON holds already is not copied", () => {
  const given = { a: [1.5, null, { b: true }], c: "" };
  expect(plain(given, new Set(["?"]), "unknown")).toBe(given);
});
