export interface Member {
  id: string;
  name: string;
  post: string;
  level: number;
  superiors: string[];
  human: boolean;
  lead: boolean;
}

export interface Role {
  name: string;
  model: string;
  tools: string[];
  reasons: Record<string, string>;
  workers: Record<string, string[]>;
  folder?: string;
}

export const shortFields = ["post", "level", "superiors"] as const;
export const proseFields = ["duties", "standards", "personality", "prohibitions"] as const;
export const rightsFields = ["tools", "deny", "skills", "model"] as const;
export const fieldNames = ["name", "human", ...shortFields, ...proseFields, ...rightsFields] as const;
export type FieldName = (typeof fieldNames)[number];

/** A member as the file words it. */
export type Fields = Partial<Record<FieldName, string>> & { name: string };

export interface Remark {
  line: number;
  text: string;
}

export interface TeamFile {
  path: string;
  text: string;
  version: string;
  exists: boolean;
  mistakes: Remark[];
  warnings: Remark[];
  outline?: { name?: string; charter?: string; rules?: string; members: Fields[] };
  /** Only where the file has no mistakes. */
  members?: Member[];
  stages?: boolean[];
}

export interface Change {
  name?: string;
  charter?: string;
  rules?: string;
  member?: Fields;
  replaces?: string;
}

export interface Team {
  default_role: string;
  roles: Role[];
  members: Member[];
}

export interface Teams {
  has_own: boolean;
  teams: { name: string; title: string | null; members: number }[];
}

export interface Skill {
  name: string;
  description: string;
  enabled: boolean;
  roles: string[];
}

export interface Skills {
  skills: Skill[];
  notes: string[];
  roles: string[];
}
