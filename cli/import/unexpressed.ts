import type { DeploymentInfo } from "../../provider/registry";
import type { Props } from "../../provider/resources";
import { bindingInputs } from "../../provider/resources/binding/inputs";
import { wireBinding } from "../../provider/resources/binding/wire-form";
import { projectionInputs } from "../../provider/resources/projection/inputs";
import { wireProjection } from "../../provider/resources/projection/wire-form";
import {
  bindingToJson,
  keepUnknown,
  projectionToJson,
  stringifyJson,
  type Binding,
  type Projection,
} from "../../provider/wire";

const NEWER = "It is declared without its settings from a newer server, which an update keeps.";

/** What a live projection or binding has that the inputs which declare it cannot say. */
export function unexpressed(live: Projection | Binding, inputs: Props, info: DeploymentInfo): string | undefined {
  if (!("extraction" in live)) {
    const declared = wireBinding(bindingInputs.parse(inputs), info);
    return stringifyJson(bindingToJson(keepUnknown(live, declared))) === stringifyJson(bindingToJson(declared))
      ? undefined
      : NEWER;
  }
  if (live.extraction.inline_payload !== live.inline_payload_default) {
    return "It is declared, but its two inline payload flags differ, and an update will set both from inlinePayload.";
  }
  const declared = wireProjection(projectionInputs.parse(inputs));
  return stringifyJson(projectionToJson(keepUnknown(live, declared))) === stringifyJson(projectionToJson(declared))
    ? undefined
    : NEWER;
}
