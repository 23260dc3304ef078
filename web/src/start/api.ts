// What /api/setup answers.
import { useAccount, useData } from "../core";

export interface Download {
  state: "idle" | "fetching" | "converting" | "done" | "cancelled" | "failed";
  model?: string;
  file?: string;
  done?: number;
  size?: number;
  error?: string;
  next?: string;
}

export interface Setup {
  model?: string;
  team?: string;
  download: Download;
}

export interface Choices {
  has_engine: boolean;
  installed: { name: string; size: number }[];
  servers: { provider: string; base_url: string; model: string }[];
  catalogue: { name: string; file: string; gigabytes: number; recommended: boolean; suits: boolean }[];
}

export const useSetup = () =>
  useData<Setup>(useAccount().kind === "admin" ? "/api/setup" : null, { on: ["download", "config"] });

export const isUnderWay = ({ state }: Download) => state === "fetching" || state === "converting";
