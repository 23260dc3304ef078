import { defineWords } from "../core";

export const words = defineWords({
  en: {
    title: "Digest",
    date: "Date",
    today: "Today",
    earlier: "Earlier day",
    later: "Later day",
    finished: (count: number) =>
      count === 1 ? "1 job finished in the background." : `${count} jobs finished in the background.`,
    latest: (count: number) => `These are the last ${count}.`,
    recovered: "Recovered",
    none: "Nothing finished in the background",
    noneHint: "Work that ends well while nobody is waiting for it is gathered here, day by day.",
    seeEarlier: "See the last day with work",
  },
  zh: {
    title: "每日简报",
    date: "日期",
    today: "今天",
    earlier: "更早一天",
    later: "更晚一天",
    finished: (count) => `后台完成了 ${count} 项工作。`,
    latest: (count) => `仅显示最后 ${count} 项。`,
    recovered: "中断后恢复",
    none: "这一天没有在后台完成的工作",
    noneHint: "无人等候时顺利完成的工作，会按日汇总在这里。",
    seeEarlier: "查看上一个有工作的日子",
  },
});
