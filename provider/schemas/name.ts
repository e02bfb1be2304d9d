interface Named {
  readonly format?: unknown;
  readonly messageType?: unknown;
  readonly schema?: { readonly name?: unknown; readonly namespace?: unknown; readonly title?: unknown };
}

const text = (value: unknown): string | undefined => (typeof value === "string" && value !== "" ? value : undefined);

/** What the schema in a `definition` calls itself. Every step asks, so this loads no format library. */
export function nameInDefinition(definition: string): string | undefined {
  const { format, messageType, schema } = JSON.parse(definition) as Named;
  if (format !== "avro") return text(messageType ?? schema?.title);
  const [name, namespace] = [text(schema?.name), text(schema?.namespace)];
  return name && namespace && !name.includes(".") ? `${namespace}.${name}` : name;
}
