import { SquareKanban } from "lucide-react";
import type { Page } from "../core";
import { TaskPage } from "../task/TaskPage";
import { Board } from "./Board";
import { words } from "./words";
import "./board.css";

export const boardPage: Page = {
  path: "/tasks",
  title: { en: words.en.board, zh: words.zh.board },
  icon: SquareKanban,
  order: 10,
  kinds: ["admin", "operator", "viewer"],
  View: ({ parts: [name] }) => (name ? <TaskPage key={name} name={name} /> : <Board />),
};
