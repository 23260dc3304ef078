import type { Question, Status } from "../board/types";

export const choosableKinds = ["request", "reply", "delivery", "accept", "reject", "status", "ack"] as const;
export const kinds = [...choosableKinds, "conflict", "ruling", "reminder"] as const;
export type Kind = (typeof kinds)[number];

export interface Message {
  msg_id: string;
  place: number;
  task: string;
  id: number;
  time: string;
  from: string;
  from_id: string;
  to: string;
  to_id: string;
  /** A person sent it in a member's name. */
  spoken_for: boolean;
  kind: Kind;
  content: string;
  files: string[];
  read: boolean;
  open: boolean;
}

export interface ListedProject {
  task: string;
  title: string;
  paused: boolean;
  unread: number;
  conflicts: number;
  updated: string;
}

export interface Member {
  id: string;
  name: string;
  human: boolean;
  unread: number;
  working: boolean;
}

export interface Conflict {
  name: string;
  claims: { member: string; value: unknown }[];
}

export interface Fact {
  name: string;
  value: unknown;
  ruled_by?: string;
  reason?: string;
}

export interface Project {
  task: string;
  goal: string;
  status: Status;
  reason?: string;
  paused: boolean;
  lead: string;
  person: string;
  rounds: number;
  messages: number;
  members: Member[];
  conflicts: Conflict[];
  facts: Fact[];
  approvals: Question[];
}

/** The events that can change a message, or add one. */
export const mailEvents = ["organised", "posted", "flagged", "revised"];
