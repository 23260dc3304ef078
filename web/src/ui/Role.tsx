// The built-in roles in the panel's language. Any other role goes by its own name.
import { defineWords, useWords, wordFor } from "../core";
import { Avatar } from "./Badge";

const words = defineWords({
  en: {
    titles: {
      lead: "Lead",
      project_owner: "Project owner",
      researcher: "Researcher",
      executor: "Executor",
      writer: "Writer",
      reviewer: "Reviewer",
      tool_manager: "Tool manager",
    },
    about: {
      lead: "Answers, and delegates big jobs",
      project_owner: "Plans and delivers whole tasks",
      researcher: "Reads and finds things out",
      executor: "Runs code and works on data",
      writer: "Writes and edits documents",
      reviewer: "Checks the work of others",
      tool_manager: "Looks after tools and skills",
      safe: "Keeps to its own folder",
    },
  },
  zh: {
    titles: {
      lead: "主管",
      project_owner: "项目负责人",
      researcher: "研究员",
      executor: "执行者",
      writer: "撰稿人",
      reviewer: "审核员",
      tool_manager: "工具管理员",
    },
    about: {
      lead: "回答问题，把大任务交给成员",
      project_owner: "规划并交付整个任务",
      researcher: "阅读资料，查明情况",
      executor: "运行代码，处理数据",
      writer: "撰写和修改文档",
      reviewer: "审查他人的工作",
      tool_manager: "管理工具和技能",
      safe: "只使用自己的文件夹",
    },
  },
});

export function useRoles() {
  const { titles, about } = useWords(words);
  return {
    titleOf: (role: string) => wordFor(titles, role),
    aboutOf: (role: string) => wordFor(about, role, ""),
  };
}

export function Role({ name, size = 18 }: { name: string; size?: number }) {
  const title = useRoles().titleOf(name);
  return (
    <span className="role row">
      <Avatar name={title} size={size} />
      <span className="truncate">{title}</span>
    </span>
  );
}
