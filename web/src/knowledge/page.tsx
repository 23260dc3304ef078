import { BookOpen, Download, FileText, SearchX, Trash2 } from "lucide-react";
import { useState } from "react";
import {
  api,
  formatBytes,
  formatNumber,
  query,
  useAccount,
  useData,
  useLimit,
  useParameter,
  useWords,
  type Page,
} from "../core";
import {
  Ago,
  commonWords,
  Confirm,
  DropArea,
  Empty,
  FileDrop,
  Form,
  Frame,
  IconButton,
  Loaded,
  Notice,
  SearchBox,
  ShowMore,
  Table,
} from "../ui";
import { documentPath, Marked, Reader, type Place } from "./Reader";
import { Uploads, useUploads } from "./Uploads";
import { words } from "./words";
import "./knowledge.css";

interface Document {
  name: string;
  size: number;
  modified: number;
}

interface Found {
  hits: { path: string; line: number; title: string; text: string }[];
  notes: string[];
}

function Hits({ wanted, open }: { wanted: string; open: (place: Place) => void }) {
  const w = useWords(words);
  const found = useData<Found>(`/api/knowledge/search${query({ query: wanted })}`, { on: ["knowledge"] });
  return (
    <Loaded from={found}>
      {({ hits, notes }) => (
        <>
          {hits.length === 0 && (
            <Empty icon={SearchX} title={w.noHits}>
              {w.noHitsHint}
            </Empty>
          )}
          {hits.map(({ path, line, title, text }) => {
            const name = path.slice(path.indexOf("/") + 1);
            return (
              <button
                key={`${path}:${line}`}
                type="button"
                className="card knowledge-hit"
                onClick={() => open({ name, line })}
              >
                <span className="row">
                  <FileText className="faint" />
                  <strong className="truncate">{name}</strong>
                  <span className="muted grow truncate">{title}</span>
                  <span className="small faint number">{w.line(line)}</span>
                </span>
                <span className="plain-text muted">
                  <Marked
                    text={text
                      .replace(/^#+ .*\n+(?=.)/, "")
                      .replace(/\n\s*\n/g, "\n")
                      .trim()}
                    wanted={wanted}
                  />
                </span>
              </button>
            );
          })}
          {notes.length > 0 && <Notice tone="warning">{notes.join("\n")}</Notice>}
        </>
      )}
    </Loaded>
  );
}

function Actions({ name, canEdit }: { name: string; canEdit: boolean }) {
  const w = useWords(words);
  const common = useWords(commonWords);

  return (
    <span className="row knowledge-actions">
      <a
        className="button ghost square"
        href={documentPath(name)}
        download
        aria-label={`${common.download} ${name}`}
        title={common.download}
      >
        <Download />
      </a>
      {canEdit && (
        <Confirm
          title={w.deleteTitle}
          submit={{ label: common.delete, danger: true, run: () => api.delete(documentPath(name)) }}
          button={(ask) => <IconButton icon={Trash2} label={`${common.delete} ${name}`} onClick={ask} />}
        >
          {w.deleteHint(name)}
        </Confirm>
      )}
    </span>
  );
}

function Documents({ canEdit, open }: { canEdit: boolean; open: (place: Place) => void }) {
  const w = useWords(words);
  const list = useData<{ files: Document[]; count: number }>("/api/knowledge", { on: ["knowledge"] });
  const [limit, showMore] = useLimit(100, Infinity);
  const columns = [
    {
      title: w.document,
      cell: ({ name }: Document) => (
        <button type="button" className="knowledge-name" onClick={() => open({ name })}>
          {name}
        </button>
      ),
    },
    { title: w.size, isNumber: true, cell: ({ size }: Document) => formatBytes(size) },
    {
      title: w.changed,
      isNumber: true,
      isWideOnly: true,
      cell: ({ modified }: Document) => <Ago time={modified} />,
    },
    { title: "", cell: ({ name }: Document) => <Actions name={name} canEdit={canEdit} /> },
  ];
  return (
    <Loaded from={list}>
      {({ files, count }) =>
        count === 0 ? (
          <Empty icon={BookOpen} title={w.none}>
            {w.noneHint}
          </Empty>
        ) : (
          <>
            <Table
              label={w.title}
              columns={columns}
              rows={files.slice(0, limit)}
              rowKey={({ name }) => name}
            />
            {files.length > limit && <ShowMore onClick={showMore} />}
            {files.length <= limit && count > files.length && (
              <p className="small faint">{w.newestOf(formatNumber(files.length), formatNumber(count))}</p>
            )}
          </>
        )
      }
    </Loaded>
  );
}

function Knowledge() {
  const w = useWords(words);
  const canEdit = useAccount().kind === "admin";
  const [wanted, setWanted] = useParameter("q");
  const [typed, setTyped] = useState(wanted);
  const [place, open] = useState<Place>();
  const uploads = useUploads();
  const type = (text: string) => {
    setTyped(text);
    if (!text) setWanted("");
  };
  const content = wanted ? <Hits wanted={wanted} open={open} /> : <Documents canEdit={canEdit} open={open} />;
  return (
    <Frame title={w.title} width="narrow">
      <Form role="search" className="row" onSend={() => setWanted(typed.trim())}>
        <SearchBox className="grow" label={w.search} value={typed} onChange={type} />
        <button type="submit" className="button">
          {useWords(commonWords).search}
        </button>
      </Form>
      {canEdit && !wanted && <FileDrop onFiles={uploads.add}>{w.drop}</FileDrop>}
      <Uploads uploads={uploads} />
      {canEdit ? (
        <DropArea className="stack" onFiles={uploads.add}>
          {content}
        </DropArea>
      ) : (
        content
      )}
      {place && <Reader place={place} wanted={wanted} onClose={() => open(undefined)} />}
    </Frame>
  );
}

export const knowledgePage: Page = {
  path: "/knowledge",
  title: { en: words.en.title, zh: words.zh.title },
  icon: BookOpen,
  order: 120,
  kinds: ["admin", "viewer"],
  View: Knowledge,
};
