// Every page of the panel. The sidebar sorts them by their `order`.
import type { Page } from "./core";

export const pages: Page[] = [];
