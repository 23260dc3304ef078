// Every page of the panel. The sidebar sorts them by their `order`.
import type { Page } from "./core";
import { accountsPage } from "./accounts/page";
import { approvalsPage } from "./approvals/page";
import { boardPage } from "./board/page";
import { digestPage } from "./digest/page";
import { knowledgePage } from "./knowledge/page";
import { startPage } from "./start/page";
import { usagePage } from "./usage/page";
import { workflowsPage } from "./workflows/page";

export const pages: Page[] = [
  accountsPage,
  approvalsPage,
  boardPage,
  digestPage,
  knowledgePage,
  startPage,
  usagePage,
  workflowsPage,
];
