import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import pLimit from "p-limit";
import { count } from "../provider/iggy/fixtures/servers";
import { allocated, bind, control, DIALECTS, register, start, times } from "../provider/registry/fixtures/deployments";

describe.each(DIALECTS)("in the %s dialect", (dialect) => {
  test("200 resources go up through throttling and dropped connections, with none lost and no id spent twice", async () => {
    const { deployment, proxy, witness, direct } = await start({ dialect, applyDelayMs: 20 }, { timeout: "9s" });
    proxy.faults = { throttle: 0.1, dropBefore: 0.03, dropAfter: 0.07 };
    const [allocations] = await Promise.all([
      times(100, (index) => allocated(deployment, `S${index}`)),
      times(50, async (index) => {
        await deployment.apply(register(`p${index}`));
        await deployment.apply(bind(dialect, `t${index}`, `p${index}`));
      }),
    ]);

    const { shared } = witness();
    const names = new Map((await shared.schemas()).map(({ schema }) => [schema.id, schema.name]));
    expect(names).toEqual(new Map(allocations.map(({ id }, index) => [id, `S${index}`])));
    expect(names.size).toBe(100);
    expect(allocations.some(({ existed }) => existed)).toBe(false);
    expect([(await shared.projections()).length, (await shared.bindings()).length]).toEqual([50, 50]);
    if (dialect !== "index") expect((await direct.topic(control))?.messages).toBe(200);
    expect(proxy.log.some(({ fault }) => fault !== "pass")).toBe(true);
  });

  test("requests grow no faster than the resources, and none of them lists everything for itself", async () => {
    async function requestsFor(resources: number) {
      const { deployment, proxy } = await start({ dialect });
      const { shared, fresh } = deployment;
      const parallel = pLimit(64);
      await times(resources / 3, async (index) => {
        const [id, source] = [`p${index}`, { stream: "shop", topic: `t${index}` }];
        await Promise.all([shared.schemas(), shared.projection(id), shared.binding(source, [id])]);
        await parallel(() => allocated(deployment, `S${index}`));
        await parallel(() => fresh.projection(id).then(() => deployment.apply(register(id))));
        await parallel(() => fresh.binding(source, [id]).then(() => deployment.apply(bind(dialect, source.topic, id))));
      });
      expect(count(proxy, /GET \/agdx\/\w+\?page/)).toBeLessThan(resources / 4);
      return proxy.log.length;
    }
    for (const resources of [150, 750]) expect(await requestsFor(resources)).toBeLessThan(resources * 5);
  });
});

test("a process that has written exits while its connections idle, having loaded no local deployment", async () => {
  const { server } = await start({ dialect: "targets" });
  const program = `
    const { openDeployment, resolveSettings } = require("./dist/provider/registry");
    openDeployment(resolveSettings({ url: process.argv[1], username: "iggy", password: "iggy" }, {}))
      .apply({ type: "DropSchema", id: 1 })
      .then(() => setImmediate(() => console.log(JSON.stringify({
        holding: process.getActiveResourcesInfo().filter((name) => /TCP|Timeout/.test(name)),
        loaded: Object.keys(require.cache).filter((file) => /libsql|hono|undici/.test(file)),
      }))));`;
  const { stdout } = await promisify(execFile)(process.execPath, ["-e", program, server.url], {
    cwd: join(__dirname, ".."),
  });
  expect(JSON.parse(stdout)).toEqual({ holding: [], loaded: [] });
});
