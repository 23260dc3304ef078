// Every page of the panel. The sidebar sorts them by their `order`.
import { accountsPage } from "./accounts/page";
import { approvalsPage } from "./approvals/page";
import { boardPage } from "./board/page";
import type { Page } from "./core";

export const pages: Page[] = [boardPage, approvalsPage, accountsPage];
