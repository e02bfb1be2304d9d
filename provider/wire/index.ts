export * from "./binding";
export * from "./quantities";
export * from "./types";
