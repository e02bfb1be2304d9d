import { UNKNOWN } from "../lifecycle/types";
import { fromEngine, toEngine, UNKNOWN_STRING } from "./properties";

test("a number that JSON cannot hold counts as not set, with or without an unknown value beside it", () => {
  const given = { partitions: NaN, version: Infinity, sampleSize: -0, __provider: "shim" };
  const read = { partitions: null, version: null, sampleSize: 0 };
  expect(fromEngine(given)).toStrictEqual(read);
  expect(fromEngine({ ...given, fields: [UNKNOWN_STRING] })).toStrictEqual({ ...read, fields: [UNKNOWN] });
});

test("a result has the request's shim, the engine's marker, and no undefined at any depth", () => {
  const result = { source: { stream: UNKNOWN, topic: undefined }, name: undefined };
  expect(toEngine(result, { __provider: "shim" })).toStrictEqual({
    source: { stream: UNKNOWN_STRING },
    __provider: "shim",
  });
});
