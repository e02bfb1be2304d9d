import * as pulumi from "@pulumi/pulumi";
import { openStack, startDeployment, succeeded, type Program } from "./support";
import { orderSchema, shopProgram } from "./support/shop";

const STACK_TRACE = /^\s+at .+:\d+/m;
const CANARY = "canary_0f9d2c";

async function open() {
  const deployment = await startDeployment();
  return { deployment, stack: await openStack({ deployment }) };
}

test("state holds the permanent shim, and a release with another one changes nothing", async () => {
  const { deployment, stack } = await open();
  const program: Program = ({ Schema }) => void new Schema("order", { avro: orderSchema() });
  succeeded(await stack.up(program));

  const { type, inputs, outputs } = stack.resource("order");
  expect(type).toBe("pulumi-nodejs:dynamic/laserdata:Schema");
  expect(inputs.__provider).toMatchInlineSnapshot(`
   "exports.handler = __f0;

   var __provider = {configure: __f1};

   function __f1(__0) {
     return (function() {
       with({ this: undefined, arguments: undefined }) {

   return function /*configure*/(r){require("pulumi-laserdata/runtime").attach(this,"Schema",r)};

       }
     }).apply(undefined, undefined).apply(this, arguments);
   }

   function __f0() {
     return (function() {
       with({ provider: __provider, this: undefined, arguments: undefined }) {

   return () => provider;

       }
     }).apply(undefined, undefined).apply(this, arguments);
   }
   "
  `);
  expect(Object.keys(inputs).sort()).toEqual(["__provider", "avro", "definition", "fingerprint", "format"]);
  expect(Object.keys(outputs).sort()).toEqual([...Object.keys(inputs), "__laserdata", "schemaId"].sort());

  const older = stack.stateText().replaceAll("exports.handler", "/* older */ exports.handler");
  stack.write({ [".pulumi/stacks/project/test.json"]: older });
  expect(succeeded(await stack.preview(program)).changes).toEqual({});
  succeeded(await stack.destroy());
  expect(await deployment.sent()).toEqual(["RegisterSchema", "DropSchema"]);
});

test("an update shows only the paths that change, and a replacement creates first", async () => {
  const { deployment, stack } = await open();
  succeeded(await stack.up(shopProgram(deployment)));

  const edit = succeeded(await stack.preview(shopProgram(deployment, { fields: ["id", "customer", "amount"] })));
  expect(edit.changes).toEqual({ rows: "update" });
  expect(Object.keys(edit.steps.find(({ name }) => name === "rows")!.detailedDiff!)).toEqual(["fields[2]"]);

  const renamed = succeeded(await stack.up(shopProgram(deployment, { projectionId: "order.v2" })));
  const steps = renamed.steps.filter(({ op }) => op !== "same");
  expect(steps.map(({ op, name }) => `${op} ${name}`)).toEqual([
    "create-replacement rows",
    "replace rows",
    "update binding",
    "delete-replaced rows",
  ]);
  expect(steps[0]!.keys).toEqual(["projectionId"]);
});

test("a refresh brings drift into the inputs and forgets what is gone, and up mends both", async () => {
  const { deployment, stack } = await open();
  const program = shopProgram(deployment);
  succeeded(await stack.up(program));
  const { projection, bindings } = (await deployment.read.projection(deployment.name("order.v1")))!;
  const extraction = { ...projection.extraction, fields: projection.extraction.fields.slice(0, 1) };
  await deployment.apply({ type: "RegisterProjection", projection: { ...projection, extraction } });
  await deployment.apply({ type: "RemoveBinding", source: bindings[0]!.source, projection_ref: null });

  expect(succeeded(await stack.refresh()).changes).toEqual({ rows: "update", binding: "delete" });
  expect(stack.resource("rows").inputs.fields).toEqual([{ name: "id" }]);
  expect(succeeded(await stack.up(program)).changes).toEqual({ rows: "update", binding: "create" });
  expect(await deployment.read.projection(projection.id)).toEqual({ projection, bindings });
});

test("a finding that does not fail is a warning of the engine's own", async () => {
  const { deployment, stack } = await open();
  const { events } = succeeded(
    await stack.preview(({ Projection }) => void new Projection("rows", { projectionId: deployment.name("empty.v1") })),
  );
  const warnings = events.flatMap(({ diagnosticEvent: said }) => (said?.severity === "warning" ? said.message : []));
  expect(warnings).toContainEqual(expect.stringMatching(/projection\/no-fields: Projection ".*empty\.v1"/));
});

test("a step that is refused says why, without a stack trace", async () => {
  const { deployment, stack } = await open();
  succeeded(await stack.up(({ Stream }) => void new Stream("shop", { name: deployment.name("shop") })));
  const { ok, output, findings } = await stack.destroy();
  expect(ok).toBe(false);
  expect(findings.map(({ code }) => code)).toContain("resource/deletion-not-allowed");
  expect(output).not.toMatch(STACK_TRACE);
});

test("a misspelt setting is named", async () => {
  const { deployment, stack } = await open();
  stack.configure({ timout: "5s" });
  const { ok, output } = await stack.preview(shopProgram(deployment));
  expect(ok).toBe(false);
  expect(output).toContain("Did you mean timeout?");
  expect(output).not.toMatch(STACK_TRACE);
});

test("a command that is never applied stays in state, where the next up and destroy can reach it", async () => {
  const deployment = await startDeployment({ neverApply: true });
  const stack = await openStack({ deployment, config: { timeout: "200ms" } });
  const program: Program = ({ Projection }) =>
    void new Projection("rows", { projectionId: "order.v1", fields: ["id"] });

  const { ok, output } = await stack.up(program);
  expect(ok).toBe(false);
  expect(output).not.toMatch(STACK_TRACE);
  expect(stack.resource("rows")).toMatchObject({ id: "order.v1", initErrors: [expect.stringContaining("Remedy")] });
  expect((await stack.up(program)).changes).toEqual({ rows: "update" });
  await stack.destroy();
  expect(await deployment.sent()).toEqual(["RegisterProjection", "RegisterProjection", "DropProjection"]);
});

describe("secrets", () => {
  const secretSchema = orderSchema({ name: CANARY, type: "string" });
  const program =
    (hide: <T>(value: T) => pulumi.Input<T>, fields = ["id"]): Program =>
    ({ Projection, Schema }) => {
      const order = new Schema("order", { avro: hide(secretSchema) });
      new Projection("rows", { projectionId: "order.v1", schemas: [order], fields });
    };

  test("a secret schema is nowhere in clear, in state or in a finding, also after a refresh", async () => {
    const deployment = await startDeployment({ dialect: "targets" });
    const stack = await openStack({ deployment });
    const up = succeeded(await stack.up(program(pulumi.secret)));
    expect(stack.stateText()).not.toContain(CANARY);
    expect(JSON.stringify(await deployment.read.schemas())).toContain(CANARY);

    const refresh = succeeded(await stack.refresh());
    expect(refresh.changes).toEqual({});
    expect(stack.stateText()).not.toContain(CANARY);
    expect(succeeded(await stack.preview(program(pulumi.secret))).changes).toEqual({});

    const mistyped = await stack.preview(program(pulumi.secret, [CANARY.slice(0, -1)]), { args: ["--diff"] });
    expect(mistyped.ok).toBe(false);
    expect(up.output + refresh.output + mistyped.output).not.toContain(CANARY);
  });

  test("a schema that becomes secret leaves no clear copy in state", async () => {
    const stack = await openStack({ deployment: await startDeployment({ dialect: "targets" }) });
    succeeded(await stack.up(program((value) => value)));
    expect(stack.stateText()).toContain(CANARY);
    succeeded(await stack.up(program(pulumi.secret)));
    expect(stack.stateText()).not.toContain(CANARY);
  });

  test("a secret deep inside an input that becomes the id is refused", async () => {
    const { stack } = await open();
    const { codes, output } = await stack.up(({ ProjectionBinding }) => {
      const source = { stream: "shop", topic: pulumi.secret(CANARY) };
      new ProjectionBinding("binding", { source, defaultProjection: "order.v1" });
    });
    expect(codes).toContain("input/secret-id");
    expect(output + stack.stateText()).not.toContain(CANARY);
  });
});
