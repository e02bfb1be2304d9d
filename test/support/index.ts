export * from "./deployment";
export * from "./outcome";
export * from "./stack";
