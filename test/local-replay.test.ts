import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openLocal } from "../provider/local";
import { parseJson } from "../provider/wire";
import { sharedData } from "./support/shared-data";

const recordings = sharedData("iggy-http");

/** Replayed, each with the number of its exchanges that are compared. */
const SCENARIOS = {
  auth: 24,
  "control-topic": 17,
  names: 55,
  partitions: 21,
  poll: 36,
  "restart-clean": 25,
  "retention-expiry": 28,
  "retention-size": 75,
  send: 25,
  "send-headers": 19,
  "send-ids": 15,
  "send-partitioning": 26,
  "send-size": 8,
  "server-info": 15,
  streams: 37,
  "topics-create": 41,
  "topics-options": 27,
  "topics-purge-delete": 22,
  "topics-update": 34,
};
const SCENARIOS_LEFT_OUT = ["consumer-offsets", "permissions", "restart-kill", "users"];

/** By the words that the docs have for it. */
const LEFT_OUT: Record<string, (line: string, exchange: any, scenario: string) => boolean> = {
  "Consumer offsets": (line) => /consumer-offsets|topics\/held\/messages\?/.test(line),
  "Users and token management": (line, { request }) =>
    /\/users\/(me|logout)|personal-access-tokens(?!\/login)|\{\{pat_(zero|short)/.test(line + JSON.stringify(request)),
  "A deleted token": (_, { request, response }) =>
    response.status === 401 && JSON.stringify(request).includes("{{pat}}") && !request.path.includes("refresh"),
  "Cluster metadata, the option catalogue and `consistency=nope`": (line) =>
    /\/cluster\/|\/options\/|consistency=nope/.test(line),
  "405 for a wrong method": (_, { response }) => response.status === 405,
  "The path `/streams/..`": (line) => line.endsWith("/streams/.."),
  "Totals after partitions are removed": (line, { response }, scenario) => {
    if (scenario !== "partitions" || line !== "GET /streams/s/topics/t") return false;
    const { messages_count, partitions } = JSON.parse(response.body);
    return messages_count > 0 && partitions.every((partition: any) => partition.messages_count === 0);
  },
  "A topic over its cap before the cleaner runs": (_, { response }, scenario) =>
    scenario === "retention-size" && response.body.includes('"messages_count":60'),
};

const VOLATILE = ["token", "expiry", "created_at", "timestamp", "origin_timestamp", "checksum"];
const PAT = "recorded-token";

function steady(value: any, chosenIds: Set<string>, key = ""): any {
  if (VOLATILE.includes(key)) return typeof value === "string" ? "text" : "number";
  // A partition that is not ready yet has no segment.
  if (key === "segments_count") return Math.max(value, 1);
  if (key === "header" && !chosenIds.has(String(value.id))) value = { ...value, id: "random" };
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => steady(item, chosenIds));
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, steady(item, chosenIds, name)]));
}

function comparable(status: number, type: string | null | undefined, body: string, chosenIds: Set<string>) {
  // After the colon comes serde's own account of the mistake.
  return {
    status,
    type: type ?? null,
    body: type === "application/json" ? steady(parseJson(body), chosenIds) : body.split(": ")[0],
  };
}

async function replay(scenario: string, data: string, used: Set<string>) {
  const options = { data, dialect: "plain", login: { username: "iggy", password: "iggy-test" }, token: PAT } as const;
  const variables: Record<string, string> = { pat: PAT };
  const filled = (text: string) =>
    text.replace(/\{\{(?:fill:(\d+)|(\w+))\}\}/g, (whole, count, name) =>
      count ? "A".repeat(+count) : (variables[name] ?? whole),
    );
  const chosenIds = new Set<string>();
  let now = Date.now();
  jest.spyOn(Date, "now").mockImplementation(() => now);
  let local = await openLocal(options);
  let compared = 0;

  for (const exchange of JSON.parse(readFileSync(join(recordings.path, `${scenario}.json`), "utf8"))) {
    const { name, before, request, response, capture = {} } = exchange;
    if (before?.restart) local = await local.close().then(() => openLocal(options));
    now += before?.wait_ms ?? 0;
    // Iggy's cleaner runs once a minute.
    if (before?.wait_ms >= 60_000) await local.catchUp();
    const line = `${request.method} ${request.path}`;
    const reason = Object.keys(LEFT_OUT).find((key) => LEFT_OUT[key]!(line, exchange, scenario));
    if (reason) {
      used.add(reason);
      continue;
    }
    for (const [, id] of (request.body ?? "").matchAll(/"id":"?([\da-f-]{2,})/g)) {
      if (response.status === 201) chosenIds.add(String(BigInt(id.includes("-") ? `0x${id.replaceAll("-", "")}` : id)));
    }
    const headers = JSON.parse(filled(JSON.stringify(request.headers ?? {})));
    const init = { method: request.method, headers, body: request.body && Buffer.from(filled(request.body)) };
    const answer = await local.fetch(new Request(`http://local.invalid${filled(request.path)}`, init));
    const text = await answer.text();
    if (request.path === "/stats" && response.status === 200) {
      expect(Object.keys(JSON.parse(response.body))).toEqual(expect.arrayContaining(Object.keys(JSON.parse(text))));
    } else {
      expect([name, comparable(answer.status, answer.headers.get("content-type"), text, chosenIds)]).toEqual([
        name,
        comparable(response.status, response.headers["content-type"], filled(response.body), chosenIds),
      ]);
    }
    for (const [variable, path] of Object.entries<string>(capture)) {
      variables[variable] = String(path.split(".").reduce((value: any, step) => value[step], parseJson(text)));
    }
    compared++;
  }
  await local.close();
  return { compared, end: now };
}

recordings.describe("the local deployment answers as a real Iggy server did", () => {
  const used = new Set<string>();
  let clock = Date.now();

  test.each(Object.entries(SCENARIOS))("in %s", async (scenario, count) => {
    const data = mkdtempSync(join(tmpdir(), "replay-"));
    // The deployment's clock never goes back, so each scenario starts after the one before.
    jest.spyOn(Date, "now").mockReturnValue(clock + 1000);
    try {
      const { compared, end } = await replay(scenario, data, used);
      clock = end;
      expect(compared).toBe(count);
    } finally {
      jest.restoreAllMocks();
      rmSync(data, { recursive: true });
    }
  });

  test("and no scenario is passed over in silence, nor any exception made without need", () => {
    const all = readdirSync(recordings.path).flatMap((file) => /^(.*)\.json$/.exec(file)?.[1] ?? []);
    expect([...Object.keys(SCENARIOS), ...SCENARIOS_LEFT_OUT].sort()).toEqual(all.sort());
    expect([...used].sort()).toEqual(Object.keys(LEFT_OUT).sort());
  });
});

test("the docs list what the replay leaves out, and how much it compares", () => {
  const page = readFileSync(join(__dirname, "../docs/local-deployment.md"), "utf8");
  for (const words of [...Object.keys(LEFT_OUT), ...SCENARIOS_LEFT_OUT.map((name) => `\`${name}\``)]) {
    expect(page).toContain(words);
  }
  expect(page).toContain(`${Object.values(SCENARIOS).reduce((sum, count) => sum + count)} of the 761`);
});
