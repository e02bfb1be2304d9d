import { readdirSync } from "node:fs";
import { join } from "node:path";
import { catalogue, isCode, nearest } from ".";

test("every code of every table is in the catalogue, once", () => {
  const tables = readdirSync(join(__dirname, "codes")).flatMap((file) => Object.values(require(`./codes/${file}`)));
  const codes = tables.flatMap((table) => (typeof table === "object" ? Object.keys(table as object) : []));
  expect(codes.sort()).toEqual(Object.keys(catalogue).sort());
});

test("every code has the form that the text form can read back", () => {
  expect(Object.keys(catalogue).filter((code) => !/^[a-z-]+\/[a-z0-9-]+$/.test(code))).toEqual([]);
  expect(isCode("constructor")).toBe(false);
});

test("a suggestion is made only for a near miss", () => {
  const keys = ["defaultProjection", "notify"];
  const typed = ["default_projection", "notfy", "retention"];
  expect(typed.map((key) => nearest(key, keys))).toEqual(["defaultProjection", "notify", undefined]);
});
