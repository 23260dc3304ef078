// Every page of the panel. The sidebar sorts them by their `order`.
import type { Page } from "./core";
import { accountsPage } from "./accounts/page";
import { approvalsPage } from "./approvals/page";
import { boardPage } from "./board/page";
import { chatPage } from "./chat/page";
import { digestPage } from "./digest/page";
import { knowledgePage } from "./knowledge/page";
import { messagesPage } from "./messages/page";
import { startPage } from "./start/page";
import { teamPage } from "./team/page";
import { usagePage } from "./usage/page";
import { workersPage } from "./workers/page";
import { workflowsPage } from "./workflows/page";

export const pages: Page[] = [
  accountsPage,
  approvalsPage,
  boardPage,
  chatPage,
  digestPage,
  knowledgePage,
  messagesPage,
  startPage,
  teamPage,
  usagePage,
  workersPage,
  workflowsPage,
];
