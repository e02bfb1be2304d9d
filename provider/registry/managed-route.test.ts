import { Unconfirmed } from ".";
import { client, count, first, json } from "../iggy/fixtures/servers";
import { keepUnknown } from "../wire";
import { allocated, bind, binding, draft, open, pin, projection, register, start, times } from "./fixtures/deployments";

const orders = { stream: "shop", topic: "orders" };
const brief = { timeoutMs: 150 };
const forbidden = json(403, { code: "forbidden", message: "no grant" });

test("a 501 to the request for an id means that the schema does not compile, not that a feature is missing", async () => {
  const { deployment, proxy } = await start({ dialect: "index" });
  proxy.faults.onRequest = first(/POST \/agdx\/schemas/, json(501, { code: "unsupported", message: "bad $ref" }));
  await expect(deployment.allocate(draft("Order"))).rejects.toThrow(/^schema\/invalid: .*could not compile.*bad \$ref/);
});

describe("waiting for an effect", () => {
  test("a plane that never applies leaves the command unconfirmed", async () => {
    const { deployment } = await start({ dialect: "targets", neverApply: true });
    const applying = deployment.apply(register("p"), brief);
    await expect(applying).rejects.toBeInstanceOf(Unconfirmed);
    await expect(applying).rejects.toThrow(
      'RegisterProjection "p" was sent, and no read showed its effect within 150ms',
    );
  });

  test("a time-out gives the dead letter", async () => {
    const { deployment } = await start({ dialect: "targets" });
    await expect(deployment.apply(bind("targets", "orders", "absent"), brief)).rejects.toThrow(/dead letter.*absent/);
  });

  test("a command that will never show holds no other up", async () => {
    const { deployment } = await start({ dialect: "targets" }, { timeout: "1h" });
    const stuck = deployment.apply(bind("targets", "orders", "absent")).catch((error) => error);
    await deployment.apply(register("p"));
    await deployment.close();
    expect(await stuck).toBeInstanceOf(Unconfirmed);
  });

  test("a read-back that differs from what was sent names the difference", async () => {
    const { deployment, proxy } = await start({ dialect: "index" });
    const altered = { projection: { ...projection("p"), content_type: "any" } };
    proxy.faults.onRequest = first(/GET \/agdx\/projections\/p/, json(200, altered), Infinity);
    await expect(deployment.apply(register("p"), brief)).rejects.toThrow('content_type "any" (sent "json")');
  });

  test("an id that holds another definition is rejected at once, and is not for state to keep", async () => {
    const { deployment } = await start({ dialect: "targets" }, { timeout: "1h" });
    await deployment.apply(pin(7, "Order"));
    const error = await deployment.apply(pin(7, "Other")).catch((error) => error);
    expect(error.message).toMatch("command/rejected");
    expect(error).not.toBeInstanceOf(Unconfirmed);
  });

  test("cancelling before the append sends nothing, and after it leaves the command unconfirmed", async () => {
    const { deployment, proxy } = await start({ dialect: "targets", neverApply: true });
    await expect(deployment.apply(register("p"), { signal: AbortSignal.abort() })).rejects.toThrow(
      "deployment/cancelled",
    );
    expect(count(proxy, /messages/)).toBe(0);
    const run = new AbortController();
    proxy.faults.onRequest = ({ path }) => void (path.includes("projections") && run.abort());
    await expect(deployment.apply(register("p"), { signal: run.signal })).rejects.toBeInstanceOf(Unconfirmed);
  });

  test("64 commands on a slow plane share one append and one wait", async () => {
    const { deployment, proxy } = await start({ dialect: "targets", applyDelayMs: 100 });
    await times(64, (index) => deployment.apply(register(`p${index}`)));
    expect(count(proxy, /POST .*messages/)).toBe(1);
    expect(proxy.log.length).toBeLessThan(64);
  });

  test("a lone fresh read goes by id, and a crowd of them shares one list", async () => {
    const { deployment, proxy, witness } = await start({ dialect: "targets" });
    await witness().apply(register("p7"));
    await deployment.fresh.projection("p7");
    expect(count(proxy, /projections\?/)).toBe(0);
    proxy.log.length = 0;
    const entries = await times(30, (index) => deployment.fresh.projection(`p${index}`));
    expect(entries.filter(Boolean)).toEqual([{ projection: projection("p7"), bindings: [] }]);
    expect(proxy.log).toHaveLength(2);
  });

  test("on a plane that shows commands at once, those of one append are confirmed by one list", async () => {
    const { deployment, proxy } = await start({ dialect: "targets" });
    await deployment.apply(register("first"));
    proxy.log.length = 0;
    await times(40, (index) => deployment.apply(register(`p${index}`)));
    expect([/POST .*messages/, /projections\?/, /projections\//].map((path) => count(proxy, path))).toEqual([1, 1, 0]);
  });

  test.each([undefined, "shop"])("a crowd sees what others changed, with the scope %s", async (scope) => {
    const { deployment, witness, proxy } = await start({ dialect: "index" }, { scope });
    const other = witness();
    await times(7, (n) => other.apply(register(`p${n}`)));
    await times(6, (n) => other.apply(bind("index", `t${n}`, `p${n}`)));
    const ids = await times(6, async (n) => (await allocated(other, `S${n}`)).id);
    const source = (n: number) => ({ stream: "shop", topic: `t${n}` });
    const bound = async () =>
      (await times(6, (n) => deployment.fresh.binding(source(n), [`p${n}`]))).map(
        (one: any) => one?.default_projection ?? one,
      );
    await Promise.all([deployment.shared.projections(), deployment.shared.schemas()]);

    await other.apply(bind("index", "t0", "p6"));
    await times(2, (n) => other.apply({ type: "RemoveBinding", source: source(n + 1), projection_ref: null }));
    await times(2, (n) => other.apply({ type: "DropProjection", id: `p${n + 2}` }));
    await other.apply({ type: "DropSchema", id: ids[0]! });
    expect(await bound()).toEqual(["p6", undefined, "hidden", "hidden", "p4", "p5"]);
    const schemas = await Promise.all([...ids.slice(0, 3), 99].map((id) => deployment.fresh.schema(id)));
    expect(schemas.map((entry) => entry?.dropped)).toEqual([true, false, false, undefined]);
    expect(count(proxy, /(projections|schemas)\/./)).toBe(0);
    // What nobody asked for is still known.
    expect(await deployment.shared.schemas()).toHaveLength(6);
  });

  test("a crowd does not take a list of something else for one without its projections", async () => {
    const { deployment, proxy } = await start({ dialect: "targets" });
    proxy.faults.onRequest = first(/projections\?/, json(200, [{ name: "sign in" }]));
    await expect(times(8, (n) => deployment.fresh.projection(`p${n}`))).rejects.toThrow("deployment/bad-reply");
  });

  test("a proxy's 404 is not a projection that is gone", async () => {
    const { deployment, proxy } = await start({ dialect: "targets" });
    proxy.faults.onRequest = first(/projections/, { status: 404, body: "<h1>Not Found</h1>" });
    await expect(deployment.fresh.projection("p")).rejects.toThrow("deployment/bad-reply");
  });
});

describe("the index dialect", () => {
  test("a pending write is repeated under the same operation id", async () => {
    const { deployment, proxy } = await start({ dialect: "index" });
    proxy.faults.onRequest = first(/POST \/agdx/, json(503, { code: "pending", message: "wait" }), 2);
    await deployment.apply(register("p"));
    const paths = proxy.log.filter(({ path }) => /operation_id=[1-9]\d*$/.test(path)).map(({ path }) => path);
    expect(paths).toEqual(Array(3).fill(paths[0]));
  });

  test("a pinned id is refused before anything is sent", async () => {
    const { deployment, proxy } = await start({ dialect: "index" });
    await expect(deployment.apply(pin(7, "Order"))).rejects.toThrow(/route-refused.*Leave schemaId out/);
    expect(count(proxy, /POST (?!\/users)/)).toBe(0);
  });

  test("a scope is added on the way out and removed on the way in", async () => {
    const { deployment, server, witness } = await start({ dialect: "index" }, { scope: "shop" });
    await deployment.apply(register("p"));
    await deployment.apply(bind("index", "orders", "p"));
    await allocated(deployment, "Order");
    const unscoped = open(server.url);
    await unscoped.apply(register("theirs"));
    expect(await witness().shared.projections()).toEqual([
      { projection: projection("p"), bindings: [binding("index", "orders", "p")] },
    ]);
    expect(await unscoped.fresh.bindings()).toMatchObject([
      { index: "stream:shop/orders", default_projection: "stream:shop/p" },
    ]);
    expect([(await witness().shared.schemas()).length, (await unscoped.shared.schemas()).length]).toEqual([1, 0]);
  });

  test("compulsory scoping asks for a scope", async () => {
    const { deployment, proxy } = await start({ dialect: "index" });
    proxy.faults.onRequest = first(
      /capabilities/,
      json(200, { managed: true, sessions: false, versions: { features: 1 << 13 } }),
    );
    await expect(deployment.shared.schemas()).rejects.toThrow("deployment/scope-required");
  });

  test("every page of a list is read, and again when an entry is dropped between two", async () => {
    const { deployment, proxy } = await start({ dialect: "index" });
    let ids = [..."abcde"];
    proxy.faults.onRequest = ({ path }) => {
      if (!path.startsWith("/agdx/projections?")) return undefined;
      const page = Number(new URLSearchParams(path.split("?")[1]).get("page"));
      if (page === 2) ids = [..."bcde"];
      const items = ids.slice(page * 2 - 2, page * 2).map((id) => ({ projection: projection(id) }));
      return json(200, { items, page, total_pages: Math.ceil(ids.length / 2), total_results: ids.length });
    };
    expect((await deployment.shared.projections()).map(({ projection }) => projection.id)).toEqual([..."bcde"]);
  });
});

test.each([
  [{ dialect: "index" }, {}, ["deployment/scope-unset"]],
  [{ dialect: "index" }, { scope: "shop" }, []],
  [{ dialect: "targets" }, {}, []],
] as const)("on %j, the settings %j earn the warnings %j", async (options, settings, codes) => {
  const { findings } = await (await start(options, settings)).deployment.describe();
  expect(findings).toMatchObject(codes.map((code) => ({ code, severity: "warning" })));
});

describe("later sources", () => {
  const later = { dialect: "index", unreleased: true } as const;

  test.each([later, { dialect: "index" } as const])("skip_rejected is set and cleared on %j", async (options) => {
    const { deployment, server } = await start(options);
    await deployment.apply(register("p"));
    const raw = async () => (await client(server.url).request({ method: "GET", path: "/agdx/projections/p" })).text;
    const skipping = { ...binding("index", "orders", "p"), skip_rejected: true, oversize: "reference" };
    await deployment.apply({ type: "ApplyBinding", binding: skipping });
    expect((await raw()).match(/skip_rejected|invalid_records/g)).toEqual([
      options === later ? "invalid_records" : "skip_rejected",
    ]);
    const live: any = await deployment.fresh.binding(orders, ["p"]);
    await deployment.apply({ type: "ApplyBinding", binding: keepUnknown(live, binding("index", "orders", "p")) });
    expect((await raw()).match(/skip_rejected|invalid_records|oversize/g)).toEqual(["oversize"]);
  });

  test("under stream tenancy lists name a stream, and another scope's binding is still seen", async () => {
    const { deployment, server } = await start({ ...later, requireScope: true }, { scope: "shop" });
    await deployment.apply(register("p"));
    await deployment.apply(bind("index", "orders", "p"));
    const bank = open(server.url, { scope: "bank" });
    expect([(await deployment.fresh.projections()).length, await bank.fresh.projections()]).toEqual([1, []]);
    expect(await bank.fresh.binding(orders, [])).toMatchObject({ default_projection: "stream:shop/p" });
    expect((await client(server.url).request({ method: "GET", path: "/agdx/projections" })).status).toBe(400);
  });
});

test("under compulsory scoping, with paged lists, everything is read and the scope's dead letters are found", async () => {
  const { deployment, witness } = await start(
    { dialect: "index", requireScope: true, pagedLists: true },
    { scope: "shop" },
  );
  await times(101, (index) => deployment.apply(register(`p${index}`)));
  expect(await witness().shared.projections()).toHaveLength(101);
  await expect(deployment.apply(bind("index", "orders", "absent"), brief)).rejects.toThrow(/Its dead letter.*absent/);
});

describe("allocation", () => {
  test("a server that reuses ids never has two calls make one schema, and a dropped one can be made again", async () => {
    const { deployment } = await start({ dialect: "index", reuseSchemaIds: true });
    const { id } = await allocated(deployment, "Order");
    expect(await deployment.allocate(draft("Order"))).toMatchObject({ id, existed: true });
    await deployment.apply({ type: "DropSchema", id });
    expect((await allocated(deployment, "Order")).existed).toBe(false);
  });

  test("an answer that is a live id is told, also when it was registered after the list", async () => {
    const { deployment, proxy, witness } = await start({ dialect: "index" });
    await deployment.shared.schemas();
    const { id } = await allocated(witness(), "Order");
    proxy.faults.onRequest = first(/POST \/agdx\/schemas/, json(200, { SchemaRegistered: id }));
    expect(await deployment.allocate(draft("Order"))).toMatchObject({ id, existed: true });
  });

  test("of two calls that are answered one id, only one has made it", async () => {
    const { deployment, proxy } = await start({ dialect: "index" });
    proxy.faults.onRequest = first(/POST \/agdx\/schemas/, json(200, 1), 2);
    expect(await times(2, () => deployment.allocate(draft("Order")))).toMatchObject([
      { existed: false },
      { existed: true },
    ]);
  });

  test("when a lagging server answers one id for two definitions, the loser asks again", async () => {
    const { deployment, proxy } = await start({ dialect: "targets", applyDelayMs: 30 });
    let lied = false;
    proxy.faults.onRequest = ({ body }) => (body.includes("S0") && !lied && (lied = true) ? json(200, 1) : undefined);
    expect(await times(2, (index) => allocated(deployment, `S${index}`))).toMatchObject([{ id: 2 }, { id: 1 }]);
  });

  test("after a lost reply an older equal schema is not taken for ours", async () => {
    const { deployment, proxy, witness } = await start({ dialect: "targets", applyDelayMs: 30 });
    const older = await allocated(witness(), "Order");
    proxy.faults.onRequest = first(/POST \/agdx\/schemas/, "drop-after" as const);
    expect((await allocated(deployment, "Order")).id).toBe(older.id + 1);
  });

  test("requests that are never answered end unconfirmed", async () => {
    const { deployment, proxy } = await start({ dialect: "targets" });
    proxy.faults.onRequest = first(/POST \/agdx\/schemas/, "drop-before" as const, Infinity);
    await expect(deployment.allocate(draft("Order"), brief)).rejects.toBeInstanceOf(Unconfirmed);
  });
});

test("credentials that may not list still work by id, also past a high pinned id", async () => {
  const { deployment, proxy, witness } = await start({ dialect: "targets" });
  await witness().apply(pin(4_000_000_000, "Pinned"));
  proxy.faults.onRequest = first(/GET (\/agdx\/\w+\?|\/streams$|.*\/topics$)/, forbidden, Infinity);
  await deployment.apply(register("p"));
  await deployment.apply(bind("targets", "orders", "p"));
  await allocated(deployment, "First");
  const { id } = await allocated(deployment, "Second");
  for (const reader of [open(proxy.url).shared, open(proxy.url).fresh]) {
    expect((await reader.schema(id))?.schema.name).toBe("Second");
    expect(await reader.binding(orders, ["p"])).toEqual(binding("targets", "orders", "p"));
    expect(await reader.binding({ ...orders, topic: "other" }, ["p"])).toBeUndefined();
    expect((await times(9, (index) => reader.projection(index ? `p${index}` : "p"))).filter(Boolean)).toHaveLength(1);
    expect(await reader.stream("_agdx")).toBeDefined();
    await expect(reader.projections()).rejects.toThrow(/forbidden.*projection:read on all names/);
  }
});
