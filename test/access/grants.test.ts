import { startRun } from "../../provider/resources/fixtures/stack";
import { edited, expectClean, simulatedWorld } from "../lifecycle/world";
import { adapters, simulateStack, succeeded } from "../support";
import { startFaultyProxy } from "../support/faulty-proxy";
import {
  expectRefused,
  grant,
  handMade,
  orders,
  permissionsOf,
  preview,
  reportOf,
  secretOf,
  sendStatus,
  shop,
  TOPIC,
  up,
} from "./world";

const salaries = { stream: "shop", topic: "salaries" };
const onTopic = (id: number, allow = ["sendMessages"]) => ({ id, allow });
const { shop: stream, orders: topic } = shop;

async function deployed(adapter = "dynamic", declarations = shop) {
  const world = await simulatedWorld(adapter, { dialect: "targets" });
  succeeded(await up(world.stack, declarations));
  const { id } = await world.deployment.iggy.stream("shop");
  const granted = (...topics) => ({ streams: [{ id, allow: [], topics }] });
  return { ...world, streamId: id, granted, topicId: (await world.deployment.iggy.topic(orders))?.id };
}

describe.each(adapters)("with the %s adapter", (adapter) => {
  test("a grant leaves an id that went to another topic, and follows the topic that is made anew", async () => {
    const { deployment, stack, topicId } = await deployed(adapter);
    const token = secretOf(stack, "token", "token");
    await deployment.iggy.deleteTopic(orders);
    expect((await deployment.iggy.createTopic(salaries, TOPIC)).id).toBe(topicId);
    await deployment.iggy.createTopic(orders, TOPIC);
    const statuses = async () => [await sendStatus(deployment, token), await sendStatus(deployment, token, salaries)];
    expect(await statuses()).toEqual([403, 200]);

    const report = await reportOf(stack, shop);
    expect(report.codes).toContain("grant/reapplied");
    expect(report.said("user")).toContain("Its grants are applied again");
    succeeded(await up(stack, shop));
    expect(await statuses()).toEqual([200, 403]);
    await expectClean(stack, shop);
  });

  test("a grant moves with a renamed topic, and the next topic with the old id has none", async () => {
    const { deployment, stack, topicId } = await deployed(adapter);
    const token = secretOf(stack, "token", "token");
    succeeded(await up(stack, edited(shop, { orders: { name: "sales" } })));
    expect((await deployment.iggy.createTopic(salaries, TOPIC)).id).toBe(topicId);
    expect(await sendStatus(deployment, token, { ...orders, topic: "sales" })).toBe(200);
    expect(await sendStatus(deployment, token, salaries)).toBe(403);
  });

  test("rights that were widened by hand show as drift, and up takes them back", async () => {
    const { deployment, stack } = await deployed(adapter);
    const declared = await permissionsOf(deployment, "checkout");
    await deployment.iggy.users.setPermissions("checkout", { ...declared, global: ["manageUsers"] });
    await deployment.iggy.users.setActive("checkout", false);
    expect(succeeded<any>(await stack.refresh()).changes).toEqual({ user: "update" });
    expect(stack.resource("user").inputs).toMatchObject({ active: false, permissions: { global: ["manageUsers"] } });
    const token = secretOf(stack, "token", "token");
    succeeded(await up(stack, shop));
    expect(await permissionsOf(deployment, "checkout")).toEqual(declared);
    expect(await sendStatus(deployment, token)).toBe(200);
  });
});

test("deleting a topic takes the grants on it from every user, and leaves their others", async () => {
  const { deployment, stack, granted, topicId } = await deployed("dynamic", { shop: stream, orders: topic });
  const other = onTopic((await deployment.iggy.createTopic(salaries, TOPIC)).id);
  await handMade(deployment, "legacy", granted(onTopic(topicId), other));
  expect(succeeded<any>(await up(stack, { shop: stream })).codes).toEqual([]);
  expect(await permissionsOf(deployment, "legacy")).toMatchObject(granted(other));
});

test("deleting a stream takes the grants on it and on its topics", async () => {
  const { deployment, stack, streamId } = await deployed("dynamic", { shop: stream, orders: topic });
  const streams = [{ id: streamId, allow: ["readStream"], topics: [onTopic(7)] }];
  await handMade(deployment, "legacy", { global: ["readServers"], streams });
  succeeded(await stack.destroy());
  expect(await permissionsOf(deployment, "legacy")).toEqual({ global: ["readServers"], streams: [] });
});

test.each([
  [["manageStreams"], "may not read users"],
  [["manageStreams", "readUsers"], 'may not change "legacy"'],
])("an account with %j deletes the topic, and warns that the grants stay", async (global, why) => {
  const { deployment, stack, granted, topicId } = await deployed("dynamic", { shop: stream, orders: topic });
  await handMade(deployment, "legacy", granted(onTopic(topicId)));
  stack.configure(await handMade(deployment, "deployer", { global }));
  const { findings } = succeeded<any>(await up(stack, { shop: stream }));
  expect(findings).toMatchObject([{ code: "grant/not-revoked", message: expect.stringContaining(why) }]);
  expect(await deployment.iggy.topic(orders)).toBeUndefined();
});

test("a delete that the server forbids gives the grants back", async () => {
  const { deployment, stack, granted, topicId } = await deployed("dynamic", { shop: stream, orders: topic });
  await handMade(deployment, "legacy", granted(onTopic(topicId)));
  stack.configure(await handMade(deployment, "deployer", { global: ["manageUsers", "readStreams"] }));
  expectRefused(await up(stack, { shop: stream }), "deployment/forbidden", "manage_topic");
  expect(await permissionsOf(deployment, "legacy")).toMatchObject(granted(onTopic(topicId)));
});

test("a new stream and a new topic each report the grant that waited on their id", async () => {
  const { deployment, stack } = await simulatedWorld("dynamic", { dialect: "targets" });
  const { id } = await deployment.iggy.createStream("earlier");
  await handMade(deployment, "legacy", { streams: [{ id, allow: [], topics: [onTopic(0)] }] });
  await deployment.iggy.deleteStream("earlier");
  expect(succeeded<any>(await up(stack, shop)).findings).toMatchObject([
    { code: "grant/inherited", message: expect.stringMatching(/the stream "shop".* "legacy" held/) },
    { code: "grant/inherited", message: expect.stringMatching(/the topic "shop\/orders".* "legacy" held/) },
  ]);
});

test("a grant on an id that nothing has is reported by a refresh, and taken away by up", async () => {
  const { deployment, stack, granted, topicId } = await deployed();
  await deployment.iggy.users.setPermissions("checkout", { global: [], ...granted(onTopic(topicId), onTopic(9)) });
  expect((await stack.refresh()).findings).toMatchObject([
    { code: "grant/dangling", message: expect.stringContaining('topic 9 of "shop"') },
  ]);
  succeeded(await up(stack, shop));
  expect(await permissionsOf(deployment, "checkout")).toMatchObject(granted(onTopic(topicId)));
});

test("when another's topic is gone, up fails, but first takes the grant from its id", async () => {
  const { deployment } = await deployed("dynamic", { shop: stream, orders: topic });
  const stack = await simulateStack({ deployment, config: { timeout: "200ms" } });
  const permissions = { streams: [{ stream: "shop", topics: [{ topic: "orders", allow: ["sendMessages"] }] }] };
  const own = { user: ["User", { username: "checkout", permissions }] } as any;
  succeeded(await up(stack, own));
  await deployment.iggy.deleteTopic(orders);
  expect((await preview(stack, own)).codes).toContain("grant/no-target");
  expectRefused(await up(stack, own), "resource/not-found", 'the topic "shop/orders"');
  expect((await permissionsOf(deployment, "checkout")).streams).toEqual([]);
});

test("a user may name its topic by a literal, before the topic is declared", async () => {
  const { deployment, stack } = await simulatedWorld("dynamic", { dialect: "targets" });
  const early = { token: ["AccessToken", { username: "checkout", password: "open sesame", name: "production" }] };
  const user = [
    "User",
    { username: "checkout", password: "open sesame", permissions: grant("orders", "sendMessages") },
  ];
  succeeded(await up(stack, { ...early, shop: stream, user, orders: topic } as any));
  expect(await sendStatus(deployment, secretOf(stack, "token", "token"))).toBe(200);
});

test("the order, repetition and splitting of rights change nothing", async () => {
  const { stack } = await deployed(
    "dynamic",
    edited(shop, { user: { permissions: grant("@orders", "sendMessages", "readTopic") } }),
  );
  const streams = [grant("orders", "readTopic", "readTopic"), grant("orders", "sendMessages")].flatMap(
    (one) => one.streams,
  );
  await expectClean(stack, edited(shop, { user: { permissions: { global: [], streams }, roles: [] } }));
});

test.each(["12345", "logout"])(
  "a grant is also taken from a user named %j, which no path can name",
  async (username) => {
    const { deployment, stack, granted, topicId } = await deployed("dynamic", { shop: stream, orders: topic });
    await handMade(deployment, "legacy", granted(onTopic(topicId)));
    const { id } = await deployment.iggy.users.get("legacy");
    await deployment.iggy.request({ method: "PUT", path: `/users/${id}`, body: { username } });
    expect(succeeded<any>(await up(stack, { shop: stream })).codes).toEqual([]);
    expect(await deployment.iggy.users.get(id)).toMatchObject({ username, permissions: { streams: [] } });
  },
);

describe.each(adapters)("an edit of a user that fails halfway on the %s adapter", (adapter) => {
  const misspelt = { streams: [{ stream: "shop", topics: [{ topic: "odrers", allow: ["sendMessages"] }] }] };

  test("is undone when the program is reverted", async () => {
    const { deployment, stack } = await deployed(adapter);
    const declared = await permissionsOf(deployment, "checkout");
    stack.configure({ timeout: "200ms" });
    const widened = edited(shop, { user: { permissions: { ...misspelt, global: ["readStreams"] } } });
    expectRefused(await up(stack, widened), "resource/not-found", "shop/odrers");
    expect(succeeded<any>(await up(stack, shop)).changes).toEqual({ user: "update" });
    expect(await permissionsOf(deployment, "checkout")).toEqual(declared);
    expect(await sendStatus(deployment, secretOf(stack, "token", "token"))).toBe(200);
    await expectClean(stack, shop);
  });

  test("has still deactivated the user", async () => {
    const { deployment, stack } = await deployed(adapter);
    stack.configure({ timeout: "200ms" });
    const stopped = edited(shop, { user: { active: false, permissions: misspelt } });
    expectRefused(await up(stack, stopped), "resource/not-found", "shop/odrers");
    expect(await deployment.iggy.users.get("checkout")).toMatchObject({ active: false });
  });
});

test("a topic's delete takes the grant of an inactive user whose token is being ended", async () => {
  const { deployment, granted } = await deployed("dynamic", { shop: stream });
  const first = startRun(deployment.config);
  const made = await first.create("Topic", { stream: "shop", name: "orders", allowDeletion: true });
  const login = await handMade(deployment, "legacy", granted(onTopic(made.state.topicId as number)));
  const token = await first.create("AccessToken", { ...login, name: "old" });
  await deployment.iggy.users.setActive("legacy", false);
  const { id } = await deployment.iggy.users.get("legacy");
  // The users are listed just while this one is without its permissions.
  const proxy = await startFaultyProxy(deployment.config.url);
  const gate = () => {
    let open;
    return Object.assign(new Promise<void>((resolve) => (open = resolve)), { open });
  };
  const [cleared, seen] = [gate(), gate()];
  let listed = false;
  proxy.faults = {
    async onRequest({ method, path }) {
      if (method === "PUT" && path === `/users/${id}`) await (cleared.open(), seen);
      if (path === "/users") listed = await cleared.then(() => true);
    },
    onResponse: ({ method, path }) => void (listed && method === "GET" && path === `/users/${id}` && seen.open()),
  };
  // The simulated engine deletes one by one, and the real one does not.
  const second = startRun({ ...deployment.config, url: proxy.url });
  await Promise.all([second.delete(token), second.delete(made)]);
  await Promise.all([first.lifecycle.close(), second.lifecycle.close()]).finally(proxy.close);
  expect((await permissionsOf(deployment, "legacy")).streams).toEqual([]);
});

test("a grant that the control stream could get is named before that stream is made", async () => {
  const { deployment, stack } = await simulatedWorld("dynamic", { dialect: "plain" });
  await handMade(deployment, "ghost", { streams: [{ id: 0, allow: ["manageStream"], topics: [] }] });
  const schema = { order: ["Schema", { avro: '{"type":"record","name":"Order","fields":[]}' }] } as any;
  const heirs = async () => (await preview(stack, schema)).findings.filter(({ code }) => code === "grant/inherited");
  expect(await heirs()).toMatchObject([{ message: expect.stringMatching(/"ghost".*"_agdx"/) }]);

  const onlyStream = await preview(stack, { shop: ["Stream", { name: "shop" }] } as any);
  expect(onlyStream.findings.map(({ code }) => code)).not.toContain("grant/inherited");

  await deployment.iggy.users.delete("ghost");
  expect(await heirs()).toEqual([]);
});
