import type { LucideIcon } from "lucide-react";
import type { ComponentType } from "react";
import type { AccountKind } from "./account";
import type { Words } from "./words";

export interface Page {
  /** The first part of its address, such as "/usage". */
  path: string;
  title: Words<string>;
  icon: LucideIcon;
  /** Its place in the sidebar: below 100 for daily work, from 100 for the workspace. Absent: not listed. */
  order?: number;
  /** Who is shown it. The server enforces the limits; this only hides what would be refused. */
  kinds: AccountKind[];
  /** It fills the window, with no sidebar. */
  isBare?: boolean;
  /** `parts` is the rest of the address, split and decoded. */
  View: ComponentType<{ parts: string[] }>;
  /** Stays mounted beside its name in the sidebar: a count of what is new. */
  Count?: ComponentType;
}
