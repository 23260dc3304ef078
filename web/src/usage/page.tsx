import { ChartColumn } from "lucide-react";
import {
  formatCount,
  formatDuration,
  formatNumber,
  Link,
  numberFormat,
  query,
  timeFormat,
  url,
  useChoice,
  useData,
  useWords,
  type Page,
} from "../core";
import { Empty, Frame, Loaded, Select, Tabs, useRoles } from "../ui";
import { Chart } from "./Chart";
import { daysBetween, measures, seriesOf, type Measure, type Report, type Row } from "./report";
import { words } from "./words";
import "./usage.css";

const spans = ["7", "30", "90", "365"] as const;
const splits = ["role", "model"] as const;
const measureNames = Object.keys(measures) as Measure[];
const formatDay = timeFormat({ month: "short", day: "numeric", timeZone: "UTC" });
const formatShare = numberFormat({ style: "percent" });

function Totals({ total }: Pick<Report, "total">) {
  const w = useWords(words);
  const cached = formatShare(total.cached / (total.prompt || 1));
  const figures = [
    [
      w.measures.tokens,
      formatCount(measures.tokens.of(total)),
      w.tokenParts(formatCount(total.prompt), formatCount(total.generated)),
    ],
    [w.measures.time, formatDuration(total.ms), w.perCall(formatDuration(total.ms / total.calls))],
    [w.measures.cost, measures.cost.format(total.cost), total.cost ? w.atYourPrices : w.noPrices],
    [w.calls, formatNumber(total.calls), w.cached(cached)],
  ];
  return (
    <dl className="usage-totals">
      {figures.map(([name, figure, note]) => (
        <div key={name} className="card">
          <dt className="muted">{name}</dt>
          <dd className="usage-figure number">{figure}</dd>
          <dd className="small faint">{note}</dd>
        </div>
      ))}
    </dl>
  );
}

function Days({
  report,
  measure,
  split,
  setSplit,
}: {
  report: Report;
  measure: Measure;
  split: string;
  setSplit: (split: string) => void;
}) {
  const w = useWords(words);
  const { titleOf } = useRoles();
  const days = daysBetween(report.from, report.to);
  const series = seriesOf(report.days, days, measure, w).map((each) => ({
    ...each,
    label: split === "role" ? titleOf(each.label) : each.label,
  }));
  return (
    <section className="card stack">
      <div className="row">
        <h2 className="grow">{w.byDay}</h2>
        <Tabs
          label={w.byDay}
          value={split}
          onChange={setSplit}
          tabs={splits.map((id) => ({ id, label: w.splits[id] }))}
        />
      </div>
      <Chart
        label={`${w.measures[measure]} · ${w.byDay}`}
        places={days.map(formatDay)}
        series={series}
        format={measures[measure].format}
      />
    </section>
  );
}

function Ranking({
  title,
  rows,
  measure,
  areTasks,
}: {
  title: string;
  rows: Row[];
  measure: Measure;
  areTasks?: boolean;
}) {
  const w = useWords(words);
  const { of, format } = measures[measure];
  const most = Math.max(...rows.map(of)) || 1;
  return (
    <section className="card stack" aria-label={title}>
      <h2>{title}</h2>
      <ol className="usage-ranking">
        {rows.map((row) => (
          <li
            key={row.name}
            className="row"
            title={w.rowDetail(
              formatNumber(row.calls),
              formatNumber(measures.tokens.of(row)),
              formatDuration(row.ms),
            )}
          >
            <span className="usage-bar" style={{ width: `${(100 * of(row)) / most}%` }} />
            <span className="grow truncate">
              {areTasks && row.name ? (
                <Link to={url`/tasks/${row.name}`}>{row.name}</Link>
              ) : (
                row.name || w.unnamed
              )}
              {row.title && <span className="muted"> {row.title}</span>}
            </span>
            <span className="number">{format(of(row))}</span>
          </li>
        ))}
      </ol>
    </section>
  );
}

function Usage() {
  const w = useWords(words);
  const { titleOf } = useRoles();
  const [days, setDays] = useChoice("days", spans, "30");
  const [measure, setMeasure] = useChoice("measure", measureNames, "tokens");
  const [split, setSplit] = useChoice("split", splits, "role");
  const report = useData<Report>(`/api/usage${query({ days, measure, split })}`, {
    on: ["reply", "ended"],
    keep: true,
  });
  const tools = (
    <>
      <Tabs
        label={w.title}
        value={measure}
        onChange={setMeasure}
        tabs={measureNames.map((id) => ({ id, label: w.measures[id] }))}
      />
      <span className="grow" />
      <Select
        aria-label={w.period}
        value={days}
        onChange={setDays}
        options={spans.map((value) => ({ value, label: w.lastDays(value) }))}
      />
    </>
  );
  return (
    <Frame title={w.title} tools={tools}>
      <Loaded from={report}>
        {(data) =>
          data.total.calls === 0 ? (
            <Empty icon={ChartColumn} title={w.none}>
              {w.noneHint}
            </Empty>
          ) : (
            <>
              <Totals total={data.total} />
              <Days report={data} measure={measure} split={split} setSplit={setSplit} />
              <div className="usage-pair">
                <Ranking
                  title={w.splits.role}
                  rows={data.roles.map((row) => ({ ...row, name: titleOf(row.name) }))}
                  measure={measure}
                />
                <Ranking title={w.splits.model} rows={data.models} measure={measure} />
              </div>
              <Ranking title={w.byTask} rows={data.tasks} measure={measure} areTasks />
            </>
          )
        }
      </Loaded>
    </Frame>
  );
}

export const usagePage: Page = {
  path: "/usage",
  title: { en: words.en.title, zh: words.zh.title },
  icon: ChartColumn,
  order: 130,
  kinds: ["admin", "viewer"],
  View: Usage,
};
