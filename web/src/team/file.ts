import { api, query, useData } from "../core";
import type { Change, TeamFile } from "./types";

export const OWN_FILE = "team.md";

export const addressOf = (path: string) => `/api/team/file${query({ path })}`;

export const templatePath = (name: string) => `teams/${name}/team.md`;

/** The name of the team in teams/ whose file that is. */
export const templateOf = (path: string) => /^teams\/(.+)\/team\.md$/.exec(path)?.[1];

export const useTeamFile = (path: string) =>
  useData<TeamFile>(path ? addressOf(path) : null, { on: ["config", "team"] });

export const changeFile = ({ path, version }: TeamFile, change: Change) =>
  api.patch<TeamFile>(addressOf(path), { version, change });
