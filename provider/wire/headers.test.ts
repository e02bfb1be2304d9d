import { contentTypeCode, contentTypeName, decodeHeaders, encodeHeaders } from ".";

test.each([
  ["string", "é", "c3a9"],
  ["bool", true, "01"],
  ["raw", Uint8Array.of(0, 255), "00ff"],
  ["uint8", 255, "ff"],
  ["int16", -2, "feff"],
  ["uint32", 7, "07000000"],
  ["int64", -1n, "ff".repeat(8)],
  ["uint128", 2n ** 127n, `${"00".repeat(15)}80`],
  ["float32", 1.5, "0000c03f"],
  ["float64", -2, "00000000000000c0"],
])("a %s is little-endian base64, both ways", (kind, value, hex) => {
  const json = [
    { key: { kind: "string", value: "aw==" }, value: { kind, value: Buffer.from(hex, "hex").toString("base64") } },
  ];
  expect(encodeHeaders([{ key: "k", kind, value }])).toEqual(json);
  expect(decodeHeaders(json)).toEqual([{ key: "k", kind, value }]);
});

test.each([
  ["uint8", 256],
  ["uint32", -1],
  ["int32", 1.5],
  ["bool", "true"],
  ["u8", 1],
])("a %s of %j is refused", (kind, value) => {
  expect(() => encodeHeaders([{ key: "k", kind, value }])).toThrow('header "k"');
});

test("the stored form that Iggy returns for invalid headers is read, a wrong width as bytes", () => {
  expect(decodeHeaders("AgEAAABrAgAAAAA=")).toEqual([{ key: "k", kind: "string", value: "" }]);
  expect(decodeHeaders("AgEAAABrCwEAAAAB")).toEqual([{ key: "k", kind: "uint32", value: Uint8Array.of(1) }]);
  expect(decodeHeaders(null)).toEqual([]);
});

test("content types have LaserData's codes", () => {
  expect(["raw", "json", "avro", "any", "constructor"].map(contentTypeCode)).toEqual([0, 1, 5, 255, undefined]);
  expect([6, 9].map(contentTypeName)).toEqual(["protobuf", undefined]);
});
