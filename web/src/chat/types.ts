import type { Question, Status } from "../board/types";

export interface ChatRole {
  name: string;
  title: string;
  about: string;
  model: string;
  private: boolean;
  takes_files: boolean;
}

export interface Call {
  tool: string;
  arguments: string;
}

interface Stamped {
  seq: number;
  time: string;
  text: string;
  files: string[];
}
export type Said = Stamped & { kind: "said" };
export type Reply = Stamped & { kind: "reply"; calls: Call[]; failed?: string };
export type Report = Stamped & {
  kind: "report";
  run: string;
  worker: string;
  work: string;
  status: Status;
  notes: string[];
};
export type Entry = Said | Reply | Report | (Stamped & { kind: "note" });

export interface Run {
  run: string;
  worker: string;
  work: string;
}

export interface ListedThread {
  thread: string;
  role: string;
  title: string;
  private: boolean;
  updated: string;
}

export interface Thread extends Omit<ListedThread, "updated"> {
  archived: boolean;
  entries: Entry[];
  has_earlier: boolean;
  replying: boolean;
  /** Of the reply under way. */
  words: string;
  calls: Call[];
  runs: Run[];
  approvals: Question[];
  problem?: string;
}
