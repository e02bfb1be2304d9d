// JSON Schema checks: a warm check compiles both texts and compares them in both directions, witnesses included.
const { format } = require("../dist/provider/schemas/json-schema");

const compile = (schema) => format.compile({ kind: "json_schema", schema });
const closed = (properties, required = []) => ({ type: "object", properties, required, additionalProperties: false });
const named = (count, make) => Object.fromEntries(Array.from({ length: count }, (_, at) => [`f${at}`, make(at)]));

function median(work) {
  const times = Array.from({ length: 11 }, () => {
    const start = process.cpuUsage();
    work();
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1000;
  });
  return times.sort((a, b) => a - b)[5];
}

function check(make) {
  const texts = ["integer", "string"].map((type) => JSON.stringify(make({ type })));
  return median(() => {
    const [previous, next] = texts.map(compile);
    for (const direction of ["backward", "forward"]) {
      if (format.compare(previous, next, direction).verdict !== "breaking") throw new Error("The break was missed.");
    }
  });
}

const wide = (count) => (edited) => closed({ edited, ...named(count, () => ({ type: "string", maxLength: 9 })) });
const variants = (edited) => ({
  oneOf: Object.values(
    named(50, (at) => closed({ type: { const: `v${at}` }, value: at ? { type: "number" } : edited }, ["type"])),
  ),
});
const shared = (edited) => {
  const ref = (at) => ({ $ref: `#/$defs/f${at}` });
  return {
    ...ref(0),
    $defs: { ...named(200, (at) => closed({ a: ref(at + 1), b: ref(at + 1), c: ref(0) })), f200: edited },
  };
};

const row = (name, value, target) => console.log(`${name.padEnd(50)} ${value.padStart(10)}   ${target}`);
const ms = (time) => `${time.toFixed(1)} ms`;

console.log("CPU time, the median of 11 rounds");
const [large, small] = [check(wide(6000)), check(wide(600))];
row("600 fields, warm", ms(small), "target: under 100 ms");
row("6,000 fields against 600", `${(large / small).toFixed(1)} times`, "target: under 15 times");
row("a tagged union of 50 variants, warm", ms(check(variants)), "target: under 100 ms");
row("200 recursive types with 2^200 paths, warm", ms(check(shared)), "target: under 100 ms");

const text = JSON.stringify(wide(20)({ type: "integer" }));
const record = { edited: 1, ...named(20, () => "value") };
const schema = compile(text);
row(
  "compile 500 schemas of 20 fields",
  ms(median(() => Array.from({ length: 500 }, () => compile(text)))),
  "target: under 1 s",
);
row(
  "validate 100,000 records of 20 fields",
  ms(median(() => Array.from({ length: 1e5 }, () => schema.validate(record)))),
  "target: under 2 s",
);
