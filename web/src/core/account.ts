import { createStore, useStore } from "./store";

export type AccountKind = "admin" | "operator" | "viewer" | "device";

export interface Account {
  name: string;
  kind: AccountKind;
  workflows: string[];
  projects: string[];
  roles: string[];
}

/** Undefined until the server has said, and null while signed out. */
export const account = createStore<Account | null | undefined>(undefined);

const nobody: Account = { name: "", kind: "device", workflows: [], projects: [], roles: [] };

/** For pages, which are drawn only while someone is signed in. */
export const useAccount = () => useStore(account) ?? nobody;
