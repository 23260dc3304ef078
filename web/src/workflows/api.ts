// What /api/workflows answers.
import type { Status } from "../board/types";
import { url } from "../core";

export interface Summary {
  id: string;
  workflow: string;
  description?: string;
  trigger: string;
  steps: number;
  is_sound: boolean;
}

export interface Saved {
  id: string;
  workflow: string;
  text: string;
  revision: string;
}

export interface Mistake {
  text: string;
  line?: number;
}

export interface Review {
  mistakes: Mistake[];
  tools: { name: string; description: string; level?: string; schema?: unknown }[];
  agents: string[];
  rules: string[];
}

export interface Stage {
  /** A step's name where `is_open`, and otherwise how the instances ended. */
  name: string;
  is_open: boolean;
  count: number;
  instances: { task: string; label: string; state: Status; step: string; updated: number }[];
}

export interface Sheet {
  file: string;
  revision: string;
  company?: string;
  columns: string[];
  rows: string[][];
  /** The column of the standard names. The companies come after it. */
  standard: number;
}

export const pathOf = (id: string, rest = "") => url`/api/workflows/${id}` + rest;
