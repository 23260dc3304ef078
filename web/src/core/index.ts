// What pages build on that has no look of its own.
export * from "./account";
export * from "./api";
export * from "./data";
export * from "./events";
export * from "./format";
export * from "./keys";
export * from "./page";
export * from "./router";
export * from "./store";
export * from "./theme";
export * from "./values";
export * from "./words";
