import fc from "fast-check";
import { catalogue, failure, finding, formatFinding, parseFindings, printable, type Code } from ".";

const codes = Object.keys(catalogue) as Code[];
const awkward = [
  '"',
  "\\",
  "\\u0041",
  "u0041",
  "\n",
  " ",
  ": ",
  "Remedy",
  " Remedy: ",
  "<{%reset%}>",
  "\u202e",
  "\ud800",
  'at "x": ',
  'Topic "t": ',
  'Topic "t" at "p": ',
  "at ",
  "Topic ",
  " (waived)",
  `${codes[0]}: `,
];
const text = fc.string({
  unit: fc.oneof({ arbitrary: fc.constantFrom(...awkward), weight: 4 }, fc.string({ unit: "binary", maxLength: 2 })),
  maxLength: 5,
});
const anyFinding = fc
  .tuple(fc.constantFrom(...codes), text, text, text, fc.boolean())
  .map(([code, path, message, remedy, waived]) => ({
    ...finding(code, path, message, remedy),
    ...(waived && ({ waived: true, severity: "info" } as const)),
  }));
const anySubject = fc.option(fc.record({ kind: fc.constantFrom("Schema", "ProjectionBinding"), name: text }), {
  nil: undefined,
  freq: 2,
});

test("a finding reads back from its text, whatever its words", () => {
  fc.assert(
    fc.property(anyFinding, anySubject, (item, subject) => {
      const line = formatFinding(item, subject);
      expect(parseFindings(line)).toEqual([{ finding: item, subject }]);
      // Text reaches the engine as UTF-8.
      expect(Buffer.from(line).toString()).toBe(line);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test("findings are found among the engine's own words, on either kind of line end", () => {
  const [a, b] = [
    finding("control/gap", "", "One.", "Do this."),
    finding("settings/invalid", "url", "Two.", "Do that."),
  ];
  const output = `error: 2 errors occurred:\r\n\t* ${formatFinding(a)}\r\nwarning: ${formatFinding(b)}\nsome/other: thing Remedy: none`;
  expect(parseFindings(output)).toEqual([{ finding: a }, { finding: b }]);
});

test("the text names the code, the resource, the place and the remedy", () => {
  const item = finding("settings/invalid", "url", "It is empty.", "Set it.");
  expect(formatFinding(item, { kind: "Topic", name: "shop/orders" })).toBe(
    'settings/invalid: Topic "shop/orders" at "url": It is empty. Remedy: Set it.',
  );
  expect(failure("settings/invalid", "url", "It is empty.", "Set it.").message).toBe(formatFinding(item));
});

test("printable text can neither move the cursor nor colour Pulumi's output", () => {
  expect(printable("a\u001b[2J\r<{%fg 1%}> é😀")).toBe("a\\u001b[2J\\u000d\\u003c{%fg 1%}> é😀");
});
