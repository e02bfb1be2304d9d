import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Iggy } from "../../provider/iggy";
import { openDeployment, resolveSettings, type Deployment, type Reader } from "../../provider/registry";
import { controlCodec, type Command, type Dialect, type ForeignCommand } from "../../provider/wire";
import { ROOT } from "../../tools/project";

export const dialects: readonly Dialect[] = ["targets", "index", "plain"];

export interface DeploymentOptions {
  /** Asks for a local server, as any other option does. With none, the server that LASERDATA_TEST_URL names is used. */
  readonly dialect?: Dialect;
  /** As `id:kind`. */
  readonly backends?: readonly string[];
  /** More flags for `pulumi-laserdata serve`, such as `["--apply-delay", "1h"]`. */
  readonly serve?: readonly string[];
}

type Config = Readonly<Record<string, string | undefined>>;

export interface TestDeployment {
  readonly dialect: Dialect;
  /** The `laserdata:` settings that reach it. */
  readonly config: Config;
  /** Makes a stream's or projection's name this test's own, where the server is shared. */
  name(base: string): string;
  /** What is live now. */
  readonly read: Reader;
  /** For streams, topics and records. */
  readonly iggy: Iggy;
  /** Edits the registry behind Pulumi's back, and returns when the edit shows. */
  readonly apply: Deployment["apply"];
  readonly allocate: Deployment["allocate"];
  /** The whole control topic. */
  commands(): Promise<(Command | ForeignCommand)[]>;
  /** The types of the commands that came since the last call. */
  sent(): Promise<string[]>;
  /** Also done after the last test of the file. */
  close(): Promise<void>;
}

interface Server {
  readonly config: Config;
  name(base: string): string;
  leave(iggy: Iggy): Promise<void>;
}

const connect = (config: Config): Deployment => openDeployment(resolveSettings(config, {}));

async function localServer({ dialect = "targets", backends = [], serve = [] }: DeploymentOptions): Promise<Server> {
  const data = mkdtempSync(join(tmpdir(), "laserdata-server-"));
  const flags = ["--port", "0", "--data", data, "--dialect", dialect, ...backends.flatMap((one) => ["--backend", one])];
  const child = spawn(process.execPath, [join(ROOT, "dist/cli/main.js"), "serve", ...flags, ...serve]);
  let complaint = "";
  child.stderr.on("data", (text) => (complaint += text));
  const ended = once(child, "close");
  const url = await Promise.race([
    once(createInterface(child.stdout), "line").then(([line]) => String(line)),
    ended.then(() => Promise.reject(new Error(`The local server did not start: ${complaint}`))),
  ]);
  return {
    config: { url, username: "iggy", password: "iggy" },
    name: (base) => base,
    async leave() {
      child.kill("SIGKILL");
      await ended;
      rmSync(data, { recursive: true, force: true });
    },
  };
}

async function sharedServer(url: string): Promise<Server> {
  const {
    LASERDATA_TEST_USERNAME: username,
    LASERDATA_TEST_PASSWORD: password,
    LASERDATA_TEST_TOKEN: token,
  } = process.env;
  const prefix = `test${randomBytes(4).toString("hex")}-`;
  const login = { url, username, password, token };
  const probe = connect(login);
  const { dialect } = await probe.describe().finally(() => probe.close());
  return {
    // LaserData applies only the control topic that it advertises.
    config: { ...login, ...(dialect === "plain" && { controlStream: `${prefix}control` }) },
    name: (base) => prefix + base,
    async leave(iggy) {
      for (const { name } of await iggy.streams()) if (name.startsWith(prefix)) await iggy.deleteStream(name);
    },
  };
}

const open = new Set<TestDeployment>();
afterAll(() => Promise.all([...open].map((deployment) => deployment.close())));

/** An empty deployment for one test. */
export async function startDeployment(options: DeploymentOptions = {}): Promise<TestDeployment> {
  const shared = Object.keys(options).length === 0 ? process.env.LASERDATA_TEST_URL : undefined;
  const server = await (shared ? sharedServer(shared) : localServer(options));
  const live = connect(server.config);
  const [iggy, { dialect, control }, { decode }] = await Promise.all([live.iggy(), live.describe(), controlCodec()]);
  let seen = 0;

  async function commands() {
    const all: (Command | ForeignCommand)[] = [];
    for (let offset = 0; ;) {
      const { messages = [] } = (await iggy.poll(control, { partition: 0, from: { offset }, count: 1000 })) ?? {};
      if (messages.length === 0) return all;
      all.push(...messages.map(({ payload }) => decode(payload).command));
      offset = messages.at(-1)!.offset + 1;
    }
  }

  const deployment: TestDeployment = {
    dialect,
    config: server.config,
    name: server.name,
    read: live.fresh,
    iggy,
    apply: (command, wait) => live.apply(command, wait),
    allocate: (draft, wait) => live.allocate(draft, wait),
    commands,
    async sent() {
      const news = (await commands()).slice(seen);
      seen += news.length;
      return news.map(({ type }) => type);
    },
    async close() {
      if (open.delete(deployment)) await server.leave(iggy).finally(() => live.close());
    },
  };
  open.add(deployment);
  return deployment;
}
