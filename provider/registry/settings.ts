import { z } from "zod";
import { finding, LaserDataError, nearest, type Finding } from "../findings";
import { nameProblem } from "../iggy/names";
import { parseDuration } from "../wire/quantities";
import type { Settings } from "./types";

const ROUTES = ["auto", "topic", "managed"] as const;
const text = (description: string): z.ZodOptional<z.ZodString> => z.string().optional().describe(description);
const oneRun = (description: string): z.ZodDefault<z.ZodBoolean> => z.boolean().default(false).describe(description);

/** The one definition of the settings: schema.json, the CLI's flags and the reference are made from it. */
export const settingDefinitions = z.strictObject({
  url: text(
    "`https://host:port`, `http://host:port`, or `file://<folder>` for a local deployment inside this process.",
  ),
  username: text("The user to log in as."),
  password: z.string().optional().meta({ description: "The user's password.", secret: true }),
  token: z.string().optional().meta({ description: "A personal access token, used instead of a login.", secret: true }),
  caFile: text("A PEM file with the private certificate authority that signed the server's certificate."),
  route: z
    .enum(ROUTES)
    .default("auto")
    .describe("How commands travel: chosen from the capabilities, appended to the control topic, or through the API."),
  scope: text("The stream that names and schema ids are scoped to, where the deployment scopes them."),
  controlStream: text("The control topic's stream. Defaults to what the deployment advertises, else `_agdx`."),
  controlTopic: text("The control topic. Defaults to what the deployment advertises, else `control.commands`."),
  apiPrefix: z.string().default("/agdx").describe("The path of LaserData's routes on the server."),
  timeout: z.string().default("60s").describe("How long to wait for a change to show."),
  adopt: oneRun("Sets `adopt` on every resource. Meant for one run, after a crash or an import."),
  acceptDeployment: oneRun(
    "Takes this deployment as the stack's own although state was written against another. Meant for one run.",
  ),
  retain: text("Comma-separated ids whose delete only drops them from state. Meant for one run."),
});

export type SettingKey = keyof typeof settingDefinitions.shape;

const KEYS = Object.keys(settingDefinitions.shape) as SettingKey[];
const DEFAULTS = settingDefinitions.parse({});
const LONGEST_TIMEOUT_MS = 24 * 3_600_000;
const URL_REMEDY = "Write it as https://host:port, http://host:port or file://<folder>.";

/** `caFile` is `LASERDATA_CA_FILE`. */
export function environmentName(key: string): string {
  return `LASERDATA_${key.replace(/[A-Z]/g, "_$&").toUpperCase()}`;
}

class Problem {
  constructor(
    /** Completes a sentence that starts with the setting's name. */
    readonly message: string,
    readonly remedy: string,
  ) {}
}

// The value is never quoted: a password may be in it, also where it does not parse.
function readUrl(value: string): string | Problem {
  if (/^file:/i.test(value)) {
    return /^file:\/\/[^?]/i.test(value) ? `file:${value.slice(5)}` : new Problem("names no folder", URL_REMEDY);
  }
  if (/^(iggy|tcp|quic)[a-z+]*:\/\//i.test(value)) {
    return new Problem("names Iggy's binary protocol, and the provider speaks HTTP", URL_REMEDY);
  }
  if (!/^https?:\/\//i.test(value) || !URL.canParse(value)) return new Problem("is not a URL", URL_REMEDY);
  const url = new URL(value);
  if (value.includes("@")) {
    return new Problem("holds credentials", "Move them to username and password, which is kept secret.");
  }
  if (url.search || url.hash) return new Problem("has a query or fragment", URL_REMEDY);
  return url.origin + url.pathname.replace(/\/+$/, "");
}

function readName(value: string): string | Problem {
  const problem = nameProblem(value);
  return problem ? new Problem(`${JSON.stringify(value)} ${problem}`, "Use a name with a letter in it.") : value;
}

function readScope(value: string): string | Problem {
  return value.includes("/") ? new Problem("has a slash", "Give the stream's name alone.") : readName(value);
}

function readFlag(value: string): boolean | Problem {
  return z.stringbool().safeParse(value).data ?? new Problem(`is ${JSON.stringify(value)}`, "Write true or false.");
}

function readRoute(value: string): Settings["route"] | Problem {
  const route = ROUTES.find((name) => name === value.toLowerCase());
  return route ?? new Problem(`is ${JSON.stringify(value)}`, "Write auto, topic or managed.");
}

function readTimeout(value: string): number | Problem {
  const ms = (parseDuration(value) ?? 0) / 1000;
  if (ms > 0 && ms <= LONGEST_TIMEOUT_MS) return ms;
  return new Problem(`is ${JSON.stringify(value)}`, 'Write a duration of up to a day with its unit, such as "90s".');
}

function readPrefix(value: string): string | Problem {
  if (/[\s?#]|:\/\//.test(value)) return new Problem("is not a path", "Write a path such as /agdx.");
  return `/${value.replace(/^\/+/, "")}`.replace(/\/+$/, "");
}

function readToken(value: string): string | Problem {
  return /^[!-~]+$/.test(value) ? value : new Problem("has a space or a non-ASCII character", "Give the token alone.");
}

const readList = (value: string): string[] => value.split(",").flatMap((id) => id.trim() || []);

/** A password keeps its spaces, and loses only the line end that a secrets file adds. */
function clean(key: SettingKey, value: unknown): string | Problem {
  if (value === undefined || value === null) return "";
  if (key === "retain" && Array.isArray(value)) return value.join(",");
  if (typeof value === "number" || typeof value === "boolean") return String(value);
  if (typeof value !== "string") return new Problem("is not text", "Give a single value.");
  return key === "password" ? value.replace(/\r?\n$/, "") : value.trim();
}

function unknownKey(key: string): Finding {
  const meant = nearest(key, KEYS);
  const remedy = meant ? `Did you mean ${meant}?` : `The settings are ${KEYS.join(", ")}.`;
  return finding("settings/invalid", key, `There is no setting ${JSON.stringify(key)}.`, remedy);
}

/** Each setting from `given`, else from the environment, else its default. Throws every problem at once. */
export function resolveSettings(given: Readonly<Record<string, unknown>>, env = process.env): Settings {
  const problems: Finding[] = [];
  const values = new Map<SettingKey, unknown>();
  for (const [typed, value] of Object.entries(given)) {
    const key = KEYS.find((name) => name.toLowerCase() === typed.trim().toLowerCase());
    if (key === undefined && value !== undefined) problems.push(unknownKey(typed));
    if (key !== undefined && clean(key, value) !== "") values.set(key, value);
  }
  const report = (key: SettingKey, label: string, { message, remedy }: Problem): undefined =>
    void problems.push(finding("settings/invalid", key, `${label} ${message}.`, remedy));

  function read<T>(key: SettingKey, parse: (value: string) => T | Problem): T | undefined {
    const value = clean(key, values.get(key) ?? env[environmentName(key)]) || clean(key, (DEFAULTS as never)[key]);
    if (value === "") return undefined;
    const result = value instanceof Problem ? value : parse(value);
    return result instanceof Problem ? report(key, values.has(key) ? key : environmentName(key), result) : result;
  }
  const missing = (key: SettingKey, hint: string): void => {
    if (problems.some(({ path }) => path === key)) return;
    const secret = key === "password" ? "--secret " : "";
    const remedy = `Set it with \`pulumi config set ${secret}laserdata:${key}\` or ${environmentName(key)}${hint}.`;
    report(key, key, new Problem("is not set", remedy));
  };

  const url = read("url", readUrl);
  // A login written down for this deployment beats a token that happens to be in the environment.
  const loginGiven = values.has("username") && !values.has("token");
  const password = read("password", String);
  const optional = {
    username: read("username", String),
    password,
    token: loginGiven && password !== undefined ? undefined : read("token", readToken),
    caFile: read("caFile", String),
    scope: read("scope", readScope),
    controlStream: read("controlStream", readName),
    controlTopic: read("controlTopic", readName),
  };
  const settings = {
    url,
    ...Object.fromEntries(Object.entries(optional).filter(([, value]) => value !== undefined)),
    route: read("route", readRoute),
    apiPrefix: read("apiPrefix", readPrefix),
    timeoutMs: read("timeout", readTimeout),
    adopt: read("adopt", readFlag),
    acceptDeployment: read("acceptDeployment", readFlag),
    retain: read("retain", readList) ?? [],
  };
  if (url === undefined) missing("url", "; file://.laserdata needs no server");
  if (!url?.startsWith("file:") && optional.token === undefined) {
    if (optional.username !== undefined && password === undefined) missing("password", "");
    if (optional.username === undefined && password !== undefined) missing("username", "");
  }
  if (problems.length > 0) throw new LaserDataError(problems);
  return settings as Settings;
}
