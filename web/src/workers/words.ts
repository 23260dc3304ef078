import { defineWords } from "../core";

export const words = defineWords({
  en: {
    title: "Workers",
    name: "Name",
    labels: "Labels",
    load: "Busy",
    busy: (busy: number, slots: number) => `${busy} of ${slots}`,
    private: "Private tasks",
    broker: (url: string) => `Steps go to these machines through ${url}.`,
    strangers: (count: number) => `Workers with another key, which take nothing from here: ${count}`,
    alone: "Everything runs on this machine",
    aloneHint:
      "To share the work, set [queue] url in config.toml and run “cadre worker” on other machines. See docs/scaling.md.",
    none: "No worker is connected",
    noneHint: "Steps wait until you run “cadre worker” on a machine with the same queue and key.",
  },
  zh: {
    title: "工作机",
    name: "名称",
    labels: "标签",
    load: "占用",
    busy: (busy, slots) => `${busy} / ${slots}`,
    private: "私密任务",
    broker: (url) => `步骤经由 ${url} 分发到这些机器。`,
    strangers: (count) => `另有 ${count} 台工作机的密钥不同，不会领取这里的步骤。`,
    alone: "所有工作都在本机运行",
    aloneHint:
      "如需分担工作，请在 config.toml 中设置 [queue] url，并在其他机器上运行“cadre worker”。详见 docs/scaling.md。",
    none: "没有已连接的工作机",
    noneHint: "在队列和密钥相同的机器上运行“cadre worker”之前，步骤会一直等待。",
  },
});
