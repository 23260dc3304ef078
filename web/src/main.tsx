// The shared styles come first, so that a page's own rules win.
import "./ui";

import { createRoot } from "react-dom/client";
import { App } from "./shell/App";

const root = document.getElementById("root");
if (root) createRoot(root).render(<App />);
