import { finding, formatFinding } from "../findings";
import { definitionOf, loadSchema } from "../schemas";
import { buildReport, MAX_BYTES, toMarkdown } from ".";
import { namedFlow, previewOf, recorded, step, urnOf } from "./fixtures/previews";

const reportOf = (steps, more?) => buildReport(previewOf(steps, more));
const byName = ({ changes }) => Object.fromEntries(changes.map((change) => [change.name, change]));
const codesOf = ({ findings }) => findings.map(({ code }) => code);
const verdictOf = (report) => toMarkdown(report).split("\n")[0];

const topic = { id: "shop/orders", old: { stream: "shop", name: "orders", allowDeletion: true } };
const rows = { id: "order.v1", old: { projectionId: "order.v1", fields: [{ name: "id" }] } };
const bound = (more = {}) => ({
  id: "shop/orders",
  old: {
    source: { stream: "shop", topic: "orders" },
    defaultProjection: "order.v1",
    targets: [{ table: "order_rows" }],
    ...more,
  },
});

describe.each(["dynamic-refresh", "plugin"] as const)("the recorded preview %s", (name) => {
  test("lists no command for an adoption, a refused create, or a delete that leaves the object live", async () => {
    const { changes } = await buildReport(recorded(name));
    expect(Object.fromEntries(changes.map((change) => [change.name, change.commands]))).toEqual({
      renamed: [],
      old: [],
      kept: [],
      foreign: [],
      ...(name === "plugin" && { imp: [] }),
      gone: ["DropProjection"],
      lost: ["RegisterProjection"],
      rows: ["RegisterProjection"],
      hush: ["RegisterProjection"],
      unk: ["RegisterProjection"],
      fresh: ["RegisterSchema"],
      hushs: ["RegisterSchema", "DropSchema"],
    });
  });

  test("shows what was edited and what was deleted outside the stack", async () => {
    const { findings } = await buildReport(recorded(name));
    const drift = findings.filter(({ code }) => code === "resource/drifted");
    expect(Object.fromEntries(drift.map(({ subject, message }) => [subject!.name, message]))).toEqual({
      "lost.v1": expect.stringContaining("deleted outside"),
      "order.v1": expect.stringContaining('to "edited"'),
    });
  });

  test("says that a secret changes, and that up will fail on what is live already", async () => {
    const report = await buildReport(recorded(name));
    expect(byName(report).hush.edits).toEqual(['"fields" changes. Its value is secret.']);
    expect(verdictOf(report)).toContain("Up will fail");
    expect(report.findings[0]).toMatchObject({ code: "report/create-refused", severity: "error" });
    expect(codesOf(report)).not.toContain("report/partial");
    expect(toMarkdown(report)).not.toMatch(/04da6b54|u0000|\[secret\]|undefined/);
  });
});

test("a preview without the unchanged resources is called partial", async () => {
  const report = await buildReport(recorded("dynamic-partial"));
  expect(codesOf(report)).toContain("report/partial");
  expect(verdictOf(report)).toContain("This report is partial.");
  expect(toMarkdown(report)).toContain("Preview with `--refresh`");
});

test("a program that throws is a failed preview, not one without changes", async () => {
  const report = await buildReport(recorded("program-error"));
  expect(report.findings).toMatchObject([{ code: "report/preview-failed", message: expect.stringContaining("boom") }]);
  expect(verdictOf(report)).toContain("The preview failed");
});

test("so is a YAML program that its host refuses, of which the engine logs no error", async () => {
  const report = await buildReport(recorded("yaml-error"));
  expect(report.findings).toMatchObject([{ severity: "error", message: expect.stringContaining("Property bogus") }]);
  expect(verdictOf(report)).toContain("The preview failed");
  const { diagnostics } = JSON.parse(recorded("yaml-error"));
  expect(codesOf(await reportOf([step("same", "Topic", "orders", topic)], { diagnostics }))).toEqual([]);
});

test("the cause of an error is found behind the lines that Node's host leads in with, and its stack is left out", async () => {
  const message =
    "error: Running program 'index.ts' failed with an unhandled exception:\nTSError: ⨯ Unable to compile TypeScript:\n" +
    "index.ts(3,7): error TS2322: Wrong type.\n    at compile (loader.js:1)\n";
  const { findings } = await reportOf([], { diagnostics: [{ severity: "error", message }] });
  expect(findings).toMatchObject([{ message: expect.stringMatching(/TS2322: Wrong type\."\.$/) }]);
});

test("an error after a refresh is said to start from the live value", async () => {
  const refusal = finding("retention/keeps-less", "retention", "It keeps less.", "Keep it.");
  const diagnostics = [
    { severity: "error", message: formatFinding(refusal, { kind: "ProjectionBinding", name: "a/b" }) },
  ];
  const refresh = step("refresh", "ProjectionBinding", "table", bound());
  expect(toMarkdown(await reportOf([refresh], { diagnostics }))).toContain("changed outside this stack");
  expect(toMarkdown(await reportOf([], { diagnostics }))).not.toContain("changed outside this stack");
});

test("a time to live that applies again counts as a loss of rows, also without the deployment", async () => {
  const resumed = finding("retention/resumed", "retention", "It applies again.", "Write to another table.");
  const message = formatFinding(resumed, { kind: "ProjectionBinding", name: "shop/orders" });
  expect(verdictOf(await reportOf([], { diagnostics: [{ severity: "warning", message }] }))).toContain(
    "can delete data",
  );
});

const editOf = async (kind: string, { id, old }, edit: object) => {
  const { changes } = await reportOf([step("update", kind, "it", { id, old, next: { ...old, ...edit } })]);
  return [...changes[0]!.edits, ...changes[0]!.effects.map(({ text }) => text)];
};

test.each([
  [{ kind: "timeToLive", ttl: "24h" }, "for 1 day", "those older than 1 day"],
  [{ kind: "maxRows", rows: 500 }, "until there are over 500", "all but the newest 500"],
  [{ kind: "keepUntilSourceDeleted" }, "until the topic is deleted", "all of them, once the topic is deleted"],
])("the retention %j is told in plain words, with the rows that go", async (retention, kept, lost) => {
  expect(await editOf("ProjectionBinding", bound({ retention: { kind: "keep" } }), { retention })).toEqual([
    `Rows were kept forever, and will be kept ${kept}.`,
    `This may delete rows of the table "order_rows": ${lost}.`,
  ]);
});

test("a topic's expiry and its waiver are told in plain words", async () => {
  expect(await editOf("Topic", topic, { messageExpiry: "1w", waive: ["topic/shorter-expiry"] })).toEqual([
    "Messages were kept with no time limit, and will be kept for 7 days.",
    'The author waives the check "topic/shorter-expiry", so it cannot stop a change.',
    'This may delete messages of the topic "shop/orders": those older than 7 days.',
  ]);
});

test("a new target does not hide a weaker delivery to another", async () => {
  const [main, mirror] = [{ table: "a" }, { table: "b" }];
  const targets = [main, { ...mirror, delivery: "atMostOnce" }, { table: "c" }];
  expect(await editOf("ProjectionBinding", bound({ targets: [main, mirror] }), { targets })).toEqual([
    'Table "b" on "embedded" now gets each row at most once.',
    'Table "c" on "embedded" becomes a target.',
    'New rows go to the table "c". LaserData does not promise it the earlier ones.',
    'The table "b" can miss new rows, since each is delivered at most once.',
  ]);
});

test("a projection's field that changes type is told, with what becomes of existing rows", async () => {
  expect(await editOf("Projection", rows, { fields: [{ name: "id", type: "int" }] })).toEqual([
    'Field "id" changes its declared type from none to int.',
    'New rows hold "id" in the new way. Existing rows may keep the old values.',
  ]);
});

test("a schema's field that widens is told beside one that is removed, each once", async () => {
  const inputs = async (...fields: object[]) => {
    const avro = JSON.stringify({ type: "record", name: "R", fields });
    const schema = await loadSchema({ avro });
    return { avro, format: "avro", fingerprint: schema.fingerprint, definition: definitionOf(schema.source) };
  };
  const old = await inputs({ name: "id", type: "int" }, { name: "note", type: "string" });
  const next = await inputs({ name: "id", type: "long" });
  expect((await reportOf([step("replace", "Schema", "it", { id: "1", old, next })])).changes[0]!.edits).toEqual([
    'Field "/note" (string) is removed.',
    expect.stringContaining("/id changes from int to long"),
  ]);
});

test("a binding of a graph is not said to make rows", async () => {
  const graph = { projectionId: "order.v1", graph: { nodes: [{ label: "A", valuePointer: "/a" }] } };
  const report = await reportOf([
    step("same", "Projection", "graph", { id: "order.v1", old: graph }),
    step("create", "ProjectionBinding", "it", { next: bound().old }),
  ]);
  expect(report.changes[0]!.effects).toEqual([
    { text: 'Records of the topic "shop/orders" become nodes and edges of the graph "order.v1".' },
  ]);
});

test("a topic is shown by its name, not by its encoded id", async () => {
  expect(toMarkdown(await reportOf(namedFlow("né 1")))).toContain("**Create topic** `né 1` (`né 1/né 1`)");
});

test.each([
  [undefined, true],
  [{ kind: "keepUntilSourceDeleted" }, true],
  [{ kind: "keep" }, false],
])("deleting a topic under the retention %j names its table: %s", async (retention, takesRows) => {
  const report = await reportOf([
    step("same", "ProjectionBinding", "table", bound({ retention })),
    step("delete", "Topic", "orders", topic),
  ]);
  expect(codesOf(report)).toEqual(["report/deletes-data"]);
  expect(report.findings[0]!.message.includes('"order_rows"')).toBe(takesRows);
  expect(report.diagram).toContain('"topic shop/orders (removed)"');
});

test("a shorter expiry names the table that mirrors the log", async () => {
  const report = await reportOf([
    step("update", "Topic", "orders", { ...topic, next: { ...topic.old, messageExpiry: "1d" } }),
    step("same", "ProjectionBinding", "table", bound()),
  ]);
  expect(byName(report).orders.effects).toContainEqual({ loses: true, text: expect.stringContaining('"order_rows"') });
});

test("a binding that is retained still holds up its projection, and a topic that stays its stream", async () => {
  const report = await reportOf([
    step("same", "Topic", "orders", topic),
    step("delete", "Projection", "rows", rows),
    step("delete", "ProjectionBinding", "table", { ...bound(), retainOnDelete: true }),
    step("delete", "Stream", "shop", { id: "shop", old: { name: "shop", allowDeletion: true } }),
  ]);
  expect(codesOf(report)).toEqual(["projection/in-use", "stream/not-empty"]);
  expect(report.changes.flatMap(({ commands }) => commands)).toEqual([]);
});

test("the retain setting, in the stack or the environment, turns a refused delete into a hand-over", async () => {
  const steps = [step("delete", "Topic", "orders", { ...topic, old: { stream: "shop", name: "orders" } })];
  expect(codesOf(await reportOf(steps))).toEqual(["resource/deletion-not-allowed"]);
  expect(codesOf(await reportOf(steps, { config: { "laserdata:retain": "7, shop/orders" } }))).toEqual([]);
  expect(codesOf(await buildReport(previewOf(steps), { LASERDATA_RETAIN: "shop/orders" }))).toEqual([]);
});

test("the steps that --show-replacement-steps adds are not counted twice", async () => {
  const moved = { ...rows, next: { ...rows.old, projectionId: "order.v2" } };
  const ops = ["create-replacement", "replace", "delete-replaced"];
  const { changes } = await reportOf(ops.map((op) => step(op, "Projection", "rows", moved)));
  expect(changes).toMatchObject([{ action: "replace", commands: ["RegisterProjection", "DropProjection"] }]);
});

test("a binding that is applied again sends a command although no input changed", async () => {
  const again = finding("binding/reapplied", "source", "Its topic is new.", "Nothing to do.");
  const diagnostics = [{ message: formatFinding(again, { kind: "ProjectionBinding", name: "shop/orders" }) }];
  const steps = [step("update", "ProjectionBinding", "table", { ...bound(), next: bound().old })];
  expect((await reportOf(steps)).changes[0]!.commands).toEqual([]);
  expect((await reportOf(steps, { diagnostics })).changes[0]!.commands).toEqual(["ApplyBinding"]);
});

test("a topic is not said to keep its messages when a check has found that the live one loses some", async () => {
  const old = { stream: "shop", name: "orders", partitions: 4 };
  const steps = [step("update", "Topic", "t", { id: "shop/orders", old, next: { ...old, compression: "gzip" } })];
  const shrinks = {
    ...finding("topic/fewer-partitions", "partitions", "From 8 to 4.", "Keep 8."),
    waived: true as const,
  };
  const diagnostics = [{ message: formatFinding(shrinks, { kind: "Topic", name: "shop/orders" }) }];
  expect(toMarkdown(await reportOf(steps))).toContain("keeps all its messages");
  expect(toMarkdown(await reportOf(steps, { diagnostics }))).not.toContain("keeps all its messages");
});

test("a retention that is secret is not called safe", async () => {
  const hidden = bound({ retention: "[secret]" });
  const update = step("update", "ProjectionBinding", "table", { ...hidden, next: hidden.old });
  expect(verdictOf(await reportOf([{ ...update, diffReasons: ["retention"] }]))).toContain("not all was checked");
});

test("secrets stay out, also where the preview has them in clear", async () => {
  const next = { ...rows.old, fields: [{ name: "hunter2" }], __secrets: ["fields"] };
  const message = "error: db:index:User resource 'u': property password value {hunter2} has a problem: too short";
  const report = await reportOf(
    [{ ...step("update", "Projection", "rows", { ...rows, next }), diffReasons: ["fields"] }],
    {
      config: { "laserdata:password": "hunter2" },
      diagnostics: [{ severity: "error", urn: urnOf("db:index:User", "u"), message }],
    },
  );
  expect(toMarkdown(report)).toContain("too short");
  expect(JSON.stringify(report) + toMarkdown(report)).not.toContain("hunter2");
});

test("other providers' changes are listed and not judged, and resources inside components are found", async () => {
  const report = await reportOf([
    step("delete", "aws:s3/bucket:Bucket", "archive", { id: "b", old: {} }),
    step("create", "pulumi-nodejs:dynamic:Resource", "hook", { next: {} }),
    step("delete", "my:index:Shop$laserdata:index:Projection", "a::b", rows),
  ]);
  expect(report.changes.map(({ name }) => name)).toEqual(["a::b"]);
  expect(toMarkdown(report)).toContain("- Delete `aws:s3/bucket:Bucket` `archive`");
  expect(verdictOf(report)).toContain("are deleted in LaserData.");
  expect(verdictOf(report)).toContain("2 changes by other providers");
});

test("a huge preview fits in a comment, with its loss of data and a count of the rest", async () => {
  const flows = Array.from({ length: 400 }, (_, index) => namedFlow(`${"注文".repeat(20)}${index}`)).flat();
  const markdown = toMarkdown(await reportOf([...flows, step("delete", "Topic", "orders", topic)]));
  expect(Buffer.byteLength(markdown)).toBeLessThanOrEqual(MAX_BYTES);
  expect(Buffer.byteLength(markdown)).toBeGreaterThan(MAX_BYTES / 2);
  expect(markdown).toContain("**Delete topic** `orders`");
  expect(markdown).toMatch(/And \d+ more, which do not fit/);
});

test.each([
  [" \n", "empty"],
  ["Previewing update (prod):", "not one JSON document"],
  ['{"sequence":0}\n{"sequence":1}', "not one JSON document"],
  ["{}", "not a Pulumi preview"],
  [previewOf([step("refresh", "Topic", "orders", topic)]), "a refresh"],
  [previewOf([step("purge", "Topic", "orders", topic)]), 'plans "purge"'],
  ["[]", "not a Pulumi preview"],
  ['{"version":3,"deployment":{}}', "not a Pulumi preview"],
  ['{"steps":[{"run":"make"}]}', "not a Pulumi preview"],
])("%j is refused as %s", async (text, reason) => {
  await expect(buildReport(text)).rejects.toThrow(reason);
});

test("a preview that is cut anywhere is refused as cut short", async () => {
  const whole = recorded("program-error").trim();
  for (let length = 1; length < whole.length; length++)
    await expect(buildReport(whole.slice(0, length))).rejects.toThrow("cut short");
});
