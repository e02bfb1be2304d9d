import { finding } from "../../provider/findings";
import { failedWith, field, ifForbidden, nodeUrls, topicName, type Iggy } from "../../provider/iggy";
import {
  controlTopicRisks,
  openDeployment,
  type Deployment,
  type DeploymentInfo,
  type Settings,
} from "../../provider/registry";
import { reach, type Reached } from "./address";
import { asWarning, checkOf, findingsOf, NAMES, skipped, type Check, type Result } from "./checks";
import { rights } from "./rights";

const DIALECTS = {
  targets: "LaserData in the targets dialect",
  index: "LaserData in the index dialect",
  plain: "Plain Apache Iggy",
};

async function login(deployment: Deployment): Promise<Result> {
  const { username, token } = deployment.settings;
  // A refusal for lack of a right comes only after the login. In a cluster, this read also finds the leader.
  await deployment.fresh.stream("doctor").catch(ifForbidden(undefined));
  if (token !== undefined) return { summary: "The token is accepted." };
  return {
    summary: username === undefined ? "The server asks for none." : `Logged in as ${JSON.stringify(username)}.`,
  };
}

async function dialect(deployment: Deployment): Promise<Result> {
  const { dialect, commands, control, scope, findings } = await deployment.describe();
  // This read is what finds that a scope is required. Its other faults are for the check of rights.
  const required = await deployment.fresh.projection("doctor").then(
    () => [],
    (error: unknown) => (failedWith(error, "deployment/scope-required") ? findingsOf(error) : []),
  );
  const way = commands === "api" ? `through ${deployment.settings.apiPrefix}` : `to the control ${topicName(control)}`;
  const elsewhere = /^(control\/|deployment\/cleartext)/;
  return {
    summary: `${DIALECTS[dialect]}. Commands go ${way}.${scope === undefined ? "" : ` The scope is ${JSON.stringify(scope)}.`}`,
    findings: [
      ...findings.filter(({ code }) => !elsewhere.test(code)),
      ...(await deployment.waitingGrants()),
      ...required,
    ],
  };
}

async function version(iggy: Iggy, url: string): Promise<Result> {
  const { generation } = await iggy.server();
  const stats = await iggy.request({ method: "GET", path: "/stats" }).catch(ifForbidden(undefined));
  const exact = field(stats?.json, "iggy_server_version");
  const about = generation === "0.8" ? "0.7 or 0.8" : "0.9 or later";
  const summary =
    typeof exact === "string"
      ? `The server's version is ${JSON.stringify(exact)}.`
      : `Iggy ${about}. Its exact version needs read_servers.`;
  // Not every server or gateway has this route.
  const nodes = await iggy.cluster().catch(() => []);
  const listed = nodeUrls(url).length;
  if (nodes.length === 0 || nodes.length === listed)
    return { summary: nodes.length > 1 ? `${summary} It has ${nodes.length} nodes.` : summary };
  const urls = nodes.map(({ address }) => `${url.split(":")[0]}://${address}`).join(",");
  const [message, remedy] =
    nodes.length > listed
      ? [
          `The cluster has ${nodes.length} nodes, and url lists ${listed}. Sends fail while no listed node leads.`,
          `List them all, under names that reach them from here. The cluster calls them ${urls}.`,
        ]
      : [
          `url lists ${listed} nodes, and the server knows of ${nodes.length}. If they are separate deployments, a run can write to either.`,
          "List the nodes of one cluster, each once.",
        ];
  return { summary, findings: [asWarning(finding("settings/invalid", "url", message, remedy))] };
}

async function durability(iggy: Iggy, { control, dialect }: DeploymentInfo): Promise<Result> {
  const name = `The control ${topicName(control)}`;
  const topic = await iggy.topic(control).catch(ifForbidden("hidden" as const));
  if (topic === "hidden") return skipped(`${name} cannot be judged without read_topics on it.`);
  if (!topic) return skipped(`${name} does not exist${dialect === "plain" ? " yet. The first `up` makes it" : ""}.`);
  const findings = await controlTopicRisks(iggy, control);
  if (findings.length > 0) return { summary: "", findings };
  if ("enforce_fsync" in topic.options) return { summary: `${name} keeps every command through a crash.` };
  const flushed =
    dialect === "plain"
      ? "The provider flushes it after each command."
      : "The server does not say when it reaches the disk.";
  return { summary: `${name} has no expiry and no cap. ${flushed}` };
}

async function runChecks(settings: Settings, deployment: Deployment, reached: Reached | undefined): Promise<Check[]> {
  const local = reached === undefined;
  const needless = skipped("A file:// deployment runs inside this process.");
  const steps: Record<Check["name"], () => Result | Promise<Result>> = {
    address: () => reached?.address ?? deployment.iggy().then(() => ({ summary: `${settings.url} opens.` })),
    tls: () => reached?.tls ?? needless,
    login: () => (local ? needless : login(deployment)),
    version: async () => (local ? needless : version(await deployment.iggy(), settings.url)),
    dialect: () => dialect(deployment),
    rights: async () => (local ? needless : rights(deployment, await deployment.describe())),
    durability: async () => (local ? needless : durability(await deployment.iggy(), await deployment.describe())),
  };
  const checks: Check[] = [];
  for (const name of NAMES) {
    const obstacle = checks.find((check) => check.status === "failed" && check.name !== "rights");
    try {
      checks.push(checkOf(name, obstacle ? skipped(`The ${obstacle.name} check failed.`) : await steps[name]()));
    } catch (error) {
      checks.push(checkOf(name, { summary: "", findings: findingsOf(error) }));
    }
  }
  return checks;
}

/** Every check, in order. It only reads, and stops where a failure would explain all that follow. */
export async function examine(settings: Settings): Promise<Check[]> {
  const reached = settings.url.startsWith("file:") ? undefined : await reach(settings);
  const url = reached?.working.join(",") || settings.url;
  // A follower that is alone in url serves a preview. Among several nodes, the leader must be found.
  const deployment = openDeployment({ ...settings, url }, { mayTrail: () => nodeUrls(settings.url).length === 1 });
  return runChecks(settings, deployment, reached).finally(() => deployment.close());
}
