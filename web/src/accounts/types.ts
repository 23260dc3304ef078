import type { Account } from "../core";

export type Grant = "workflows" | "projects" | "roles";

export interface Token {
  id: string;
  label: string;
  created: number;
}

export interface ListedAccount extends Account {
  has_password: boolean;
  sessions: number;
  tokens: Token[];
}

/** The admin that the link signs in. */
export const OWNER = "owner";

export const grantsOf: Record<Account["kind"], Grant[]> = {
  admin: [],
  operator: ["workflows", "projects", "roles"],
  viewer: [],
  device: ["roles"],
};
