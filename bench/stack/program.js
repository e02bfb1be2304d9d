// The benchmark's stack: a quarter each of topics, schemas (the three formats in turn), projections and bindings.
const fs = require("node:fs");
const path = require("node:path");

const FIELDS = ["id", "customer", "amount"];

function schemaSource(n) {
  if (n % 3 === 0)
    return { avro: { type: "record", name: `Event${n}`, fields: FIELDS.map((name) => ({ name, type: "string" })) } };
  if (n % 3 === 1) return { protobuf: { file: "events.proto", messageType: `bench.Event${n}` } };
  const properties = Object.fromEntries([...FIELDS, `extra${n}`].map((name) => [name, { type: "string" }]));
  return { jsonSchema: { type: "object", properties, additionalProperties: false } };
}

const groups = (size) => Array.from({ length: size / 4 }, (_, n) => n);

function writeSchemaFiles(folder, size) {
  const body = FIELDS.map((name, index) => `string ${name} = ${index + 1};`).join(" ");
  const messages = groups(size)
    .filter((n) => n % 3 === 1)
    .map((n) => `message Event${n} { ${body} }`);
  fs.writeFileSync(
    path.join(folder, "events.proto"),
    ['syntax = "proto3";', "package bench;", ...messages, ""].join("\n"),
  );
}

function declare(laserdata, size) {
  for (const n of groups(size)) {
    const topic = new laserdata.Topic(`t${n}`, { stream: "bench", name: `events${n}`, allowDeletion: true });
    const schema = new laserdata.Schema(`s${n}`, schemaSource(n));
    const projection = new laserdata.Projection(`p${n}`, {
      projectionId: `events${n}.v1`,
      fields: FIELDS,
      schemas: [schema],
    });
    new laserdata.ProjectionBinding(`b${n}`, { source: topic, defaultProjection: projection });
  }
}

module.exports = { FIELDS, declare, groups, schemaSource, writeSchemaFiles };
