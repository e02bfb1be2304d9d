import { readdirSync } from "node:fs";
import pRetry from "p-retry";
import { succeeded } from "../support/outcome";
import { openStack } from "../support/stack";
import { startRemote } from "./remote";

/** Its samples make the state larger than a gRPC error's usual limit. */
const projection =
  (opts = {}) =>
  ({ Projection }) =>
    void new Projection(
      "rows",
      { projectionId: "order.v1", fields: ["id"], samples: [{ id: "x".repeat(200_000) }] },
      opts,
    );

async function stalled() {
  const remote = await startRemote({ neverApply: true });
  const stack = await openStack({ adapter: "plugin", deployment: remote, config: { timeout: "1h" } });
  const sent = new Promise<void>((resolve) => {
    remote.proxy.faults.onResponse = ({ method, path }) =>
      void (method === "POST" && path.includes("/messages") && resolve());
  });
  return { remote, stack, sent };
}

test("a custom time-out ends the wait and keeps the id in state, and the next up finishes the create", async () => {
  const { remote, stack } = await stalled();
  const program = projection({ customTimeouts: { create: "1s" } });
  expect((await stack.up(program)).ok).toBe(false);
  expect(stack.resource("rows")).toMatchObject({ id: "order.v1", initErrors: [expect.stringContaining("order.v1")] });
  remote.server.reconfigure({ neverApply: false });
  expect(succeeded(await stack.up(program)).changes).toEqual({ rows: "update" });
  expect(stack.resource("rows").initErrors).toBeUndefined();
});

test("Ctrl-C ends the wait and keeps the id in state", async () => {
  const { stack, sent } = await stalled();
  const outcome = await stack.up(projection(), { onStart: (pid) => void sent.then(() => process.kill(pid, "SIGINT")) });
  expect(outcome.ok).toBe(false);
  expect(stack.resource("rows").id).toBe("order.v1");
});

test("the plugin exits when the engine is killed", async () => {
  const { stack, sent } = await stalled();
  // The plugin's file of claims is named after its process.
  let plugin = NaN;
  const kill = (pid: number): void => {
    const claims = readdirSync(stack.folder).find((name) => name.startsWith("pulumi-laserdata-claims."));
    plugin = Number(claims?.split(".").at(-1));
    process.kill(pid, "SIGKILL");
  };
  const yaml = {
    rows: { type: "laserdata:Projection", properties: { projectionId: "order.v1", fields: [{ name: "id" }] } },
  };
  stack.write({ "Main.yaml": JSON.stringify({ resources: yaml }) });
  await stack.cli(["up", "--yes", "--skip-preview"], { onStart: (pid) => void sent.then(() => kill(pid)) });
  expect(plugin).toBeGreaterThan(0);
  // It removes that file as the last thing that it does.
  await pRetry(() => expect(readdirSync(stack.folder).join()).not.toContain(`.${plugin}`), {
    retries: 100,
    minTimeout: 20,
    maxTimeout: 200,
  });
});
