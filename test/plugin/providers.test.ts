import { Provider } from "../../sdk/plugin";
import { succeeded } from "../support/outcome";
import { openStack } from "../support/stack";
import * as pulumi from "@pulumi/pulumi";
import { avro, ORDERS, shop, startRemote } from "./remote";

const through =
  (settings, edits = {}, name = "explicit") =>
  (laserdata) => {
    const provider = new Provider(name, settings);
    return shop(laserdata, edits, () => ({ provider }));
  };

test("settings from the environment never reach state, and a password given in clear is encrypted there", async () => {
  const remote = await startRemote({ login: { username: "deployer", password: "open-sesame" } });
  const { url, username, password } = remote.config;
  const stack = await openStack({ adapter: "plugin", env: { LASERDATA_URL: url, LASERDATA_USERNAME: username } });
  succeeded(await stack.up(through({ password })));
  for (const value of [url, username, password]) expect(stack.stateText()).not.toContain(value);
});

test("new settings take effect at once and replace nothing, also when the old ones no longer work", async () => {
  const remote = await startRemote();
  const stack = await openStack({ adapter: "plugin", deployment: remote });
  succeeded(await stack.up(shop));
  await remote.proxy.close();
  stack.configure({ url: remote.server.url, timeout: "5s" });
  const edited = (laserdata) => shop(laserdata, { orders: { partitions: 3 } });
  expect(succeeded(await stack.up(edited)).changes).toEqual({ orders: "update" });
  expect((await remote.live.topic(ORDERS))?.partitions).toBe(3);
});

test("a move to an explicit provider, to another plugin version and back changes nothing", async () => {
  const remote = await startRemote();
  const stack = await openStack({ adapter: "plugin", deployment: remote });
  succeeded(await stack.up(shop));
  remote.writes();
  const versioned = (laserdata) => shop(laserdata, {}, () => ({ version: "0.0.1" }));
  for (const program of [
    through(remote.config),
    through({ ...remote.config, adopt: true }, {}, "other"),
    versioned,
    shop,
  ]) {
    expect(succeeded(await stack.up(program)).changes).toEqual({});
  }
  expect(remote.writes()).toEqual([]);
});

test("a rename that comes with a move to another provider is refused without adopt, and loses nothing with it", async () => {
  const remote = await startRemote();
  const stack = await openStack({ adapter: "plugin", deployment: remote });
  const args = { name: "shop", allowDeletion: true };
  succeeded(await stack.up(({ Stream }) => void new Stream("before", args)));
  const made = await remote.live.stream("shop");
  const moved = (adopt) => (laserdata) =>
    void new laserdata.Stream("after", { ...args, adopt }, { provider: new Provider("explicit", remote.config) });

  expect((await stack.up(moved(false))).codes).toContain("resource/already-exists");
  expect(succeeded(await stack.up(moved(true))).codes).toContain("resource/kept");
  expect(await remote.live.stream("shop")).toEqual(made);
  expect(stack.resources().map(({ urn }) => urn)).toEqual([stack.urn("after")]);
});

test("a delete on one deployment goes ahead while another declares the same ids, but not for a second url of its own", async () => {
  const [first, second] = [await startRemote(), await startRemote()];
  const stack = await openStack({ adapter: "plugin", deployment: first });
  const declare = ({ Stream, Projection }, name, id, options = {}, adopt = false) => {
    new Stream(`${name}-stream`, { name: id, allowDeletion: true, adopt }, options);
    new Projection(`${name}-rows`, { projectionId: id, fields: ["id"], adopt }, options);
  };
  succeeded(await stack.up((laserdata) => ["moved", "respelt"].forEach((id) => declare(laserdata, id, id))));
  const moved = (laserdata) => {
    declare(laserdata, "there", "moved", { provider: new Provider("second", second.config) });
    const provider = new Provider("direct", { ...first.config, url: first.server.url });
    declare(laserdata, "here", "respelt", { provider }, true);
  };
  succeeded(await stack.up(moved));
  const present = ({ live }, id) =>
    Promise.all([live.stream(id), live.projection(id)].map((read) => read.then(Boolean)));
  expect(await present(first, "moved")).toEqual([false, false]);
  expect(await present(second, "moved")).toEqual([true, true]);
  expect(await present(first, "respelt")).toEqual([true, true]);
});

test("a move to a provider on another deployment is named, and touches neither", async () => {
  const [first, second] = [await startRemote(), await startRemote()];
  const stack = await openStack({ adapter: "plugin", deployment: first });
  succeeded(await stack.up(shop));
  first.writes();
  const moved = succeeded(await stack.up(through(second.config)));
  expect([moved.changes, moved.codes.includes("state/deployment-differs")]).toEqual([{}, true]);
  expect((await stack.destroy()).codes).toContain("state/other-deployment");
  expect([...first.writes(), ...second.writes()]).toEqual([]);
});

test("one program uses two deployments, the second with settings that a preview does not know", async () => {
  const [first, second] = [await startRemote(), await startRemote()];
  const stack = await openStack({ adapter: "plugin", deployment: first });
  const program = (laserdata) => {
    const here = new laserdata.Schema("here", { avro: avro("a") });
    const url = here.id.apply(() => second.config.url);
    const provider = new Provider("second", { ...second.config, url });
    const there = new laserdata.Schema("there", { avro: avro("b"), schemaId: 4_000_000_000, name: "b" }, { provider });
    const found = laserdata.getSchemaOutput({ name: there.name }, { provider });
    return { made: there.schemaId, found: found.schemaId };
  };
  const preview = succeeded(await stack.preview(program));
  expect(preview.findings).toContainEqual(expect.objectContaining({ code: "check/skipped", path: "url" }));
  expect(succeeded(await stack.up(program)).outputs).toEqual({ made: 4_000_000_000, found: 4_000_000_000 });
  expect((await first.live.schemas()).map(({ schema }) => schema.name)).toEqual([undefined]);
  expect((await second.live.schemas()).map(({ schema }) => schema.id)).toEqual([4_000_000_000]);
});

test("a misspelt setting is named once, and a secret one is not printed", async () => {
  const config = { url: "file://data", pasword: "open-sesame" };
  const preview = await (await openStack({ adapter: "plugin", config })).preview(shop);
  expect([preview.ok, preview.codes]).toEqual([false, ["settings/invalid"]]);
  expect(preview.output).toContain("Did you mean password?");
  expect(preview.output).not.toContain("open-sesame");
});

test("dynamic resources move to the plugin with no change and no command, and work there", async () => {
  const remote = await startRemote();
  const stack = await openStack({ adapter: "dynamic", deployment: remote });
  const program = (partitions) => (laserdata) => {
    const parent = new pulumi.ComponentResource("shop:index:Shop", "all");
    const edits = { order: { avro: pulumi.secret(avro("hush_hush")) }, orders: { partitions } };
    return shop(laserdata, edits, () => ({ parent }));
  };
  succeeded(await stack.up(program(2)));
  remote.writes();
  expect(succeeded(await stack.up(program(2), { adapter: "plugin" })).changes).toEqual({});
  expect(remote.writes()).toEqual([]);
  expect(stack.resource("order").type).toBe("laserdata:index:Schema");

  expect(succeeded(await stack.up(program(3), { adapter: "plugin" })).changes).toEqual({ orders: "update" });
  expect(succeeded(await stack.refresh()).changes).toEqual({});
  expect(stack.stateText()).not.toMatch(/hush_hush|__provider/);
  succeeded(await stack.destroy());
  expect(await remote.live.stream("shop")).toBeUndefined();
});
