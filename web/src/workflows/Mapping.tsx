// The sheet that gives each company's own names for the standard fields.
import { ArrowLeftRight, Plus, X } from "lucide-react";
import { useState } from "react";
import { api, textOf, useData, useWords } from "../core";
import {
  Badge,
  Button,
  commonWords,
  Dialog,
  Empty,
  Field,
  IconButton,
  Input,
  Loaded,
  Notice,
  Select,
  toast,
  useAction,
} from "../ui";
import { pathOf, type Sheet } from "./api";
import { fieldsOf } from "./template";
import type { Draft } from "./useDraft";
import { words } from "./words";

interface CellsProps {
  sheet: Sheet;
  inUse: number;
  setRows?: (rows: string[][]) => void;
}

function Cells({ sheet: { columns, rows, standard }, inUse, setRows }: CellsProps) {
  const w = useWords(words);
  const common = useWords(commonWords);
  return (
    <div className="table flow-sheet">
      <table aria-label={w.tabs.mapping}>
        <thead>
          <tr>
            {columns.map((column, at) => (
              <th key={at} data-used={at === inUse}>
                {at < standard ? w.object : at === standard ? w.standardField : column}{" "}
                {at === inUse && <Badge tone="accent">{w.inUse}</Badge>}
              </th>
            ))}
            {setRows && <th />}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index}>
              {columns.map((column, at) => (
                <td key={at} data-used={at === inUse}>
                  <Input
                    className="mono"
                    aria-label={`${column} ${index + 1}`}
                    readOnly={!setRows}
                    value={row[at] ?? ""}
                    onChange={(text) => setRows?.(rows.with(index, row.with(at, text)))}
                  />
                </td>
              ))}
              {setRows && (
                <td>
                  <IconButton
                    icon={X}
                    label={common.remove(row[standard] ?? "")}
                    onClick={() => setRows(rows.toSpliced(index, 1))}
                  />
                </td>
              )}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function AddCompany({ sheet, setSheet }: { sheet: Sheet; setSheet: (sheet: Sheet) => void }) {
  const w = useWords(words);
  const [name, setName] = useState<string>();
  const isUnfit =
    !name?.trim() || sheet.columns.some((column) => column.toLowerCase() === name.trim().toLowerCase());
  const rows = sheet.rows.length ? sheet.rows : [sheet.columns.map(() => "")];
  const run = () =>
    Promise.resolve(
      setSheet({
        ...sheet,
        columns: [...sheet.columns, name?.trim() ?? ""],
        rows: rows.map((row) => [...row, ""]),
      }),
    );
  return (
    <>
      <Button icon={Plus} onClick={() => setName("")}>
        {w.addCompany}
      </Button>
      {name !== undefined && (
        <Dialog
          title={w.addCompany}
          onClose={() => setName(undefined)}
          submit={{ label: w.add, run, disabled: isUnfit }}
        >
          <Field label={w.company}>
            <Input value={name} onChange={setName} />
          </Field>
        </Dialog>
      )}
    </>
  );
}

interface SheetProps {
  id: string;
  draft: Draft;
  canEdit: boolean;
}

function SheetEditor({
  id,
  draft,
  canEdit,
  saved,
  refresh,
}: SheetProps & { saved: Sheet; refresh: () => void }) {
  const w = useWords(words);
  const [edited, setSheet] = useState<Sheet>();
  const sheet = edited ?? saved;
  const { file, columns, rows, standard, revision } = sheet;
  const companies = columns.slice(standard + 1);
  const own = draft.template?.mapping;
  const chosen = (own ? textOf(fieldsOf(own).company) : (sheet.company ?? "")).toLowerCase();
  const company = companies.find((each) => each.toLowerCase() === chosen) ?? companies[0];
  const choose = (name: string) =>
    draft.change((template) => void (template.mapping = { file, company: name }));
  const save = useAction(
    async () => {
      await api.put(pathOf(id, "/mapping"), { columns, rows, revision });
      if (!revision && company) choose(company);
      toast(revision ? w.mappingSaved : w.mappingMade);
      refresh();
    },
    { quiet: true },
  );
  if (company === undefined)
    return (
      <Empty
        icon={ArrowLeftRight}
        title={w.noMapping}
        action={canEdit && <AddCompany sheet={sheet} setSheet={setSheet} />}
      >
        {w.mappingHint}
      </Empty>
    );
  return (
    <div className="frame-column stack">
      <p className="muted">
        {w.mappingHint} <span className="mono">{file}</span>
      </p>
      <label className="row">
        {w.companyInUse}
        <Select options={companies} value={company} disabled={!canEdit} onChange={choose} />
      </label>
      <Cells
        sheet={sheet}
        inUse={columns.indexOf(company)}
        setRows={canEdit ? (next) => setSheet({ ...sheet, rows: next }) : undefined}
      />
      {save.error && <Notice tone="danger">{save.error}</Notice>}
      {canEdit && (
        <div className="row wrap">
          <Button icon={Plus} onClick={() => setSheet({ ...sheet, rows: [...rows, columns.map(() => "")] })}>
            {w.addField}
          </Button>
          <AddCompany sheet={sheet} setSheet={setSheet} />
          <span className="grow" />
          <Button variant="primary" busy={save.busy} disabled={!edited} onClick={save.run}>
            {w.saveMapping}
          </Button>
        </div>
      )}
    </div>
  );
}

export function Mapping(props: SheetProps) {
  const sheet = useData<Sheet>(pathOf(props.id, "/mapping"), { on: ["workflows"] });
  return (
    <Loaded from={sheet}>
      {(saved) => <SheetEditor key={saved.revision} {...props} saved={saved} refresh={sheet.refresh} />}
    </Loaded>
  );
}
