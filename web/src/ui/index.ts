// The design system. Pages import from here, and take icons from lucide-react.
import "@xyflow/react/dist/base.css";

import "./tokens.css";
import "./base.css";
import "./controls.css";
import "./display.css";
import "./markdown.css";
import "./split.css";

export * from "./Attachments";
export * from "./Badge";
export * from "./Button";

export * from "./Composer";
export * from "./CopyButton";
export * from "./Dialog";
export * from "./Editor";
export * from "./Field";
export * from "./FileDrop";
export * from "./Folded";
export * from "./Frame";
export * from "./layout";
export * from "./Lines";
export * from "./Markdown";
export * from "./Role";
export * from "./Split";
export * from "./States";
export * from "./Table";
export * from "./Tabs";
export * from "./Toasts";
export * from "./words";
