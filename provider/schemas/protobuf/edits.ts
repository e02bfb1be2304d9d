import { finding, type Code, type Finding } from "../../findings";
import { mapEntry, typeName, type Field, type Range, type Reserving } from "./model";

export type Direction = "backward" | "forward";

/** One place in the record, before and after. */
export interface Edit<Part> {
  readonly previous: Part;
  readonly next: Part;
  readonly path: string;
}

export const ABSENT = "absent";

/** Makes the findings of one place. */
export function reporter(
  path: string,
  old: string,
  next: string,
): (code: Code, message: string, remedy: string) => Finding {
  return (code, message, remedy) => finding(code, path, message, remedy, { old, new: next });
}

export function spellType(field: Field): string {
  const entry = mapEntry(field);
  if (entry) return `map<${typeName(entry.key.type)}, ${typeName(entry.value.type)}>`;
  return field.type.kind === "group" ? `group ${typeName(field.type)}` : typeName(field.type);
}

/** As a .proto file would declare it. */
export function spell(field: Field): string {
  const label = field.label === "implicit" || field.oneof || mapEntry(field) ? "" : `${field.label} `;
  return `${label}${spellType(field)} ${field.name} = ${field.number}`;
}

export function isReserved({ reserved }: Reserving, [first, last]: Range): boolean {
  let [low, high] = [0, reserved.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((reserved[middle]?.[1] ?? 0) < first) low = middle + 1;
    else high = middle;
  }
  const range = reserved[low];
  return range !== undefined && range[0] <= first && last <= range[1];
}

export function compareReservations({ previous, next, path }: Edit<Reserving>): Finding[] {
  const names = new Set(next.reservedNames);
  const freed = [
    ...previous.reserved
      .filter((range) => !isReserved(next, range))
      .map(([a, b]) => (a === b ? `${a}` : `${a} to ${b}`)),
    ...previous.reservedNames.filter((name) => !names.has(name)).map((name) => JSON.stringify(name)),
  ];
  return freed.map((what) =>
    reporter(path, `reserved ${what}`, "not reserved")(
      "schema/reservation-removed",
      `${next.name} no longer reserves ${what}, which older records may still use with another meaning.`,
      `Put \`reserved ${what};\` back, and use a new number and name.`,
    ),
  );
}
