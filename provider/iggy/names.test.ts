import { nameProblem } from "./names";

test.each(["", "0", "+7", "007", "4294967295", ".", "..", "é".repeat(128), "\ud800"])("%j is refused", (name) => {
  expect(nameProblem(name)).toEqual(expect.any(String));
});

test.each(["_agdx", "a/b", "4294967296", "-1", "1.5", " 7", "...", "😀", "x".repeat(255)])("%j is a name", (name) => {
  expect(nameProblem(name)).toBeUndefined();
});
