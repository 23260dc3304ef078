// The design system. Pages import from here, and take icons from lucide-react.
import "@xyflow/react/dist/base.css";
import "uplot/dist/uPlot.min.css";
import "./tokens.css";
import "./base.css";
import "./controls.css";
import "./display.css";
import "./markdown.css";

export * from "./Badge";
export * from "./Button";
export * from "./Chart";
export * from "./Dialog";
export * from "./Editor";
export * from "./Field";
export * from "./FileDrop";
export * from "./Frame";
export * from "./Markdown";
export * from "./States";
export * from "./Table";
export * from "./Tabs";
export * from "./Toasts";
export * from "./words";
