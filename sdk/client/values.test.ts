import { z } from "zod";
import { defineStream } from "./definition";
import { encodeValue } from "./values";

test.each([
  ["a pipe", z.string().pipe(z.coerce.number()), "5"],
  ["a default", z.string().min(1).default(""), undefined],
  ["a trim", z.string().min(2).trim(), "a "],
])("a value that %s turns into one that could not be read back is refused", (_, type, given) => {
  const definition = defineStream("orders", z.object({ given: type }), 1);
  expect(() => encodeValue(definition, { given })).toThrow(
    /as it would be stored is not of the type of "orders": \/given/,
  );
});
