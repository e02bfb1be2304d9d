import { isDeepStrictEqual } from "node:util";
import { finding, formatFinding, LaserDataError } from "../findings";
import { resolveSettings, settingDefinitions } from "../registry";
import { holdsUnknown } from "../lifecycle/draft";
import type { Props } from "../lifecycle/types";
import type { Request, Response } from "./protocol";
import { checkFailures, diffResponse } from "./responses";
import { receive, send } from "./values";

/** What the engine keeps about a plugin among its settings. */
const ENGINE_KEYS = ["version", "pluginDownloadURL"];
const SECRET_SETTINGS = Object.entries(settingDefinitions.shape)
  .filter(([, type]) => type.meta()?.secret)
  .map(([key]) => key.toLowerCase());

export function settingsOf(struct: Uint8Array): Props {
  return Object.fromEntries(Object.entries(receive(struct).props).filter(([key]) => !ENGINE_KEYS.includes(key)));
}

function problemsOf(settings: Props): string[] {
  try {
    resolveSettings(settings);
    return [];
  } catch (error) {
    if (!(error instanceof LaserDataError)) throw error;
    return error.findings.map((item) => formatFinding(item));
  }
}

/** The engine stores the answer, so it is the settings as given: nothing from the environment, and no default. */
export function checkConfig(request: Request<"Check">, warn: (text: string) => void): Response<"Check"> {
  const { props, secrets } = receive(request.news);
  const settings = settingsOf(request.news);
  const unknown = Object.keys(settings).filter((key) => holdsUnknown(settings[key]));
  for (const key of unknown) {
    const message = `${key} is not known yet, so Pulumi checks and compares none of this provider's resources.`;
    warn(
      formatFinding(finding("check/skipped", key, message, "Nothing to do if that is expected: the checks run at up.")),
    );
  }
  const credentials = Object.keys(props).filter((key) => SECRET_SETTINGS.includes(key.trim().toLowerCase()));
  return {
    inputs: send(props, [...secrets, ...credentials]),
    failures: checkFailures(unknown.length > 0 ? [] : problemsOf(settings)),
  };
}

/** Never a replacement, which would replace every resource. A change must be an update, or the old settings stay in use. */
export function diffConfig(request: Request<"Diff">): Response<"Diff"> {
  const old = receive(Object.hasOwn(request, "oldInputs") ? request.oldInputs : request.olds).props;
  const next = receive(request.news).props;
  const changes = Object.keys({ ...old, ...next })
    .filter((key) => !isDeepStrictEqual(old[key], next[key]))
    .map((key) => ({ path: [key], kind: !(key in old) ? "add" : key in next ? "update" : "delete" }) as const);
  return diffResponse({ action: changes.length > 0 ? "update" : "same", changes });
}
