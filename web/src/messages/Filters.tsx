// The filters of the flow, which live in the address.
import { Download, ListFilter } from "lucide-react";
import { useState } from "react";
import { query, useData, useParameter, useWords } from "../core";
import { Checkbox, IconButton, Input, SearchBox, Select } from "../ui";
import { kinds } from "./types";
import { nameIn, words } from "./words";

export type Filter = Record<string, string | boolean | undefined>;

export function useFilter(task?: string): Filter {
  const [member] = useParameter("member");
  const [side] = useParameter("side");
  const [day] = useParameter("day");
  const midnight = new Date(`${day}T00:00`);
  return {
    task,
    [side === "from" || side === "to" ? side : "member"]: member,
    search: useParameter("search")[0].trim(),
    kind: useParameter("kind")[0],
    unread: useParameter("unread")[0] !== "",
    from_time: isNaN(midnight.getTime()) ? "" : midnight.toISOString(),
  };
}

function MemberFilter({ task }: { task?: string }) {
  const w = useWords(words);
  const [member, setMember] = useParameter("member");
  const [side, setSide] = useParameter("side");
  const { data } = useData<{ members: { id: string; name: string }[] }>(
    `/api/messages/members${query({ task })}`,
    { on: ["organised"] },
  );
  const members = (data?.members ?? []).map(({ id, name }) => ({ value: id, label: nameIn(w, name) }));
  return (
    <>
      <Select
        aria-label={w.member}
        value={member}
        onChange={setMember}
        options={[{ value: "", label: w.anyMember }, ...members]}
      />
      {member && (
        <Select
          aria-label={w.direction}
          value={side}
          onChange={setSide}
          options={Object.entries(w.directions).map(([value, label]) => ({ value, label }))}
        />
      )}
    </>
  );
}

export function Filters({ task }: { task?: string }) {
  const w = useWords(words);
  const [isOpen, setOpen] = useState(false);
  const [search, setSearch] = useParameter("search");
  const [kind, setKind] = useParameter("kind");
  const [unread, setUnread] = useParameter("unread");
  const [day, setDay] = useParameter("day");
  const exported = `/api/messages/export${query({ ...useFilter(task), format: "xlsx" })}`;
  return (
    <div className="mail-filters row wrap" role="search" data-open={isOpen}>
      <SearchBox className="grow" label={w.search} value={search} onChange={setSearch} />
      <IconButton
        className="phone-only"
        icon={ListFilter}
        label={w.filters}
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
      />
      <div className="row wrap">
        <MemberFilter task={task} />
        <Select
          aria-label={w.kind}
          value={kind}
          onChange={setKind}
          options={[
            { value: "", label: w.anyKind },
            ...kinds.map((value) => ({ value, label: w.kinds[value] })),
          ]}
        />
        <Input type="date" aria-label={w.since} title={w.since} value={day} onChange={setDay} />
        <Checkbox
          label={w.unreadOnly}
          checked={unread !== ""}
          onChange={(checked) => setUnread(checked ? "1" : "")}
        />
        <a className="button ghost square" href={exported} download aria-label={w.export} title={w.export}>
          <Download />
        </a>
      </div>
    </div>
  );
}
