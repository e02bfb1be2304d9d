import { formatPath, parsePath } from "./property-paths";

test.each([
  [["fields", 0, "name"], "fields[0].name"],
  [["options", "segment_size"], "options.segment_size"],
  [["options", "a.b[1]"], 'options["a.b[1]"]'],
  [["samples", 2, 'say "hi"', "7"], 'samples[2]["say \\"hi\\""]["7"]'],
])("%j is written %s and read back", (path, text) => {
  expect(formatPath(path)).toBe(text);
  expect(parsePath(text)).toEqual(path);
});

test("a wildcard is read in both of its spellings", () => {
  expect([parsePath("fields[*].type"), parsePath("options.*")]).toEqual([
    ["fields", "*", "type"],
    ["options", "*"],
  ]);
});
