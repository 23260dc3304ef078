// Any file of a task, in the form that suits it.
import { Download } from "lucide-react";
import { useState } from "react";
import { formatNumber, query, useAccount, useData, useEvents, useWords, type ServerEvent } from "../core";
import { Badge, commonWords, Lines, Loaded, Table, Tabs } from "../ui";
import { fileAddress, shortName } from "./links";
import { Prose } from "./Prose";
import type { Text } from "./Sources";
import { words } from "./words";
import "./files.css";

interface FileProps {
  task: string;
  /** Under inbox/, outbox/ or draft/. */
  path: string;
  /** Shows it as text, at this line. */
  line?: number;
  material?: string[];
}

type Cell = string | number | null;
interface Rows {
  name: string;
  columns: string[];
  rows: Cell[][];
  total: number;
}

const forms = {
  picture: /\.(svg|png|jpe?g|gif|webp)$/i,
  page: /\.html?$/i,
  prose: /\.(md|markdown|docx)$/i,
  tables: /\.(csv|tsv|xlsx?|jsonl?|ndjson)$/i,
};
export const formOf = (path: string) => Object.entries(forms).find(([, pattern]) => pattern.test(path))?.[0];

const mayChange =
  ({ task, path }: FileProps) =>
  (event: ServerEvent) =>
    event.task === task &&
    (path.startsWith("draft/") ? ["result", "ended"] : ["published", "edited"]).includes(event.type);

function TextView(props: FileProps & { isProse?: boolean }) {
  const w = useWords(words);
  const { task, path, line, material, isProse } = props;
  const text = useData<Text>(fileAddress(task, path, "text") + query({ line }), { on: mayChange(props) });
  const mayTrace = useAccount().kind !== "device";
  const show = (data: Text) => (
    <>
      {isProse ? (
        <div className="file-prose">
          <Prose
            task={task}
            path={path}
            text={data.text}
            claims={mayTrace ? data.claims : []}
            material={material}
          />
        </div>
      ) : (
        <Lines text={data.text} first={data.first_line} from={line} />
      )}
      {data.is_cut && <p className="file-note">{w.textCut}</p>}
      {isProse && mayTrace && data.claims.length > 0 && <p className="file-note">{w.claimsHint}</p>}
    </>
  );
  return <Loaded from={text}>{show}</Loaded>;
}

function RowsView({ table }: { table: Rows }) {
  const w = useWords(words);
  const columns = table.columns.map((title, at) => ({
    title,
    cell: (row: Cell[]) => row[at],
    isNumber: table.rows.every((row) => typeof row[at] !== "string"),
  }));
  return (
    <>
      <Table label={table.name} columns={columns} rows={table.rows} />
      {table.rows.length < table.total && (
        <p className="file-note">{w.rowsShown(formatNumber(table.rows.length), formatNumber(table.total))}</p>
      )}
    </>
  );
}

function TablesView(props: FileProps) {
  const found = useData<{ tables: Rows[] }>(fileAddress(props.task, props.path, "tables"), {
    on: mayChange(props),
  });
  const [chosen, setChosen] = useState("");
  const show = ({ tables }: { tables: Rows[] }) => {
    const table = tables.find(({ name }) => name === chosen) ?? tables[0];
    if (!table) return <TextView {...props} />;
    return (
      <>
        {tables.length > 1 && (
          <Tabs
            label={props.path}
            tabs={tables.map(({ name }) => ({ id: name, label: name }))}
            value={table.name}
            onChange={setChosen}
          />
        )}
        <RowsView table={table} />
      </>
    );
  };
  return <Loaded from={found}>{show}</Loaded>;
}

/** The frame has an origin of its own, and the server's policy keeps it off the network. */
function Embedded(props: FileProps) {
  const [version, setVersion] = useState(0);
  useEvents((event) => mayChange(props)(event) && setVersion(version + 1));
  const address = fileAddress(props.task, props.path);
  const name = shortName(props.path);
  return formOf(props.path) === "page" ? (
    <iframe key={version} title={name} sandbox="allow-scripts" src={address} />
  ) : (
    <img key={version} alt={name} src={`${address}#${version}`} />
  );
}

export function FilePreview(props: FileProps) {
  const w = useWords(words);
  const common = useWords(commonWords);
  const form = formOf(props.path);
  const [view, setView] = useState(props.line ? "text" : "shown");
  const isText = view === "text" || !form;
  return (
    <article className="file card" aria-label={shortName(props.path)}>
      <header className="row">
        <h3 className="grow truncate">{shortName(props.path)}</h3>
        {props.path.startsWith("draft/") && <Badge tone="warning">{w.draft}</Badge>}
        {form && form !== "picture" && (
          <Tabs
            label={w.view}
            tabs={[
              { id: "shown", label: w.shown },
              { id: "text", label: w.asText },
            ]}
            value={view}
            onChange={setView}
          />
        )}
        <a
          className="button"
          aria-label={common.download}
          href={`${fileAddress(props.task, props.path)}?download=true`}
          download
        >
          <Download />
          <span className="wide-only">{common.download}</span>
        </a>
      </header>
      {isText || form === "prose" ? (
        <TextView {...props} isProse={!isText} />
      ) : form === "tables" ? (
        <TablesView {...props} />
      ) : (
        <Embedded {...props} />
      )}
    </article>
  );
}
