// What /api/tasks and /api/approvals answer.

export type Status = "new" | "running" | "waiting" | "paused" | "idle" | "done" | "failed" | "cancelled";
export type StepState = "pending" | "running" | "waiting" | "done" | "failed";

export interface Usage {
  calls?: number;
  prompt?: number;
  cached?: number;
  generated?: number;
  cost?: number;
}

export interface Report {
  status: string;
  result?: string;
  evidence?: string;
  failed?: string;
  next?: string;
  uncertainty?: string;
}

export interface Step {
  id: string;
  state: StepState;
  kind?: string;
  role?: string;
  brief?: string;
  after?: string[];
  inputs?: string[];
  part_of?: string;
  attempts?: number;
  report?: Report;
  usage?: Usage;
  started?: string;
  heard?: string;
  ms?: number;
  worker?: string;
  unplaced?: string;
}

export interface TaskEntry {
  task: string;
  way: string;
  status: Status;
  title: string;
  reason?: string;
  workflow?: string;
  updated: number;
  steps: number;
  steps_done: number;
  files: number;
  questions: number;
  current: Step[];
}

export interface TaskList {
  counts: Partial<Record<Status, number>>;
  tasks: TaskEntry[];
}

export interface Question {
  id: string;
  task: string;
  kind: string;
  text: string;
  tool?: string;
  arguments?: Record<string, unknown>;
  estimates?: Record<string, string>;
  may_decide?: boolean;
}

export interface TaskFile {
  path: string;
  size: number;
}

export interface Task {
  task: string;
  way?: string;
  workflow?: string;
  parent?: string;
  awaits?: string[];
  status: Status;
  reason?: string;
  request?: string;
  changes: string[];
  result: string;
  claims: string[];
  notes: string[];
  facts?: Record<string, unknown>;
  steps: Step[];
  approvals: Question[];
  usage: Usage;
  documents: TaskFile[];
  opened?: string;
  private: boolean;
  may_change: boolean;
  has_open_plan: boolean;
}

export const tokensOf = (usage?: Usage) => (usage?.prompt ?? 0) + (usage?.generated ?? 0);
