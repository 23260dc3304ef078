// The team assistant. Its progress is whatever the file holds, so it goes on where `cadre team new` stopped too.
import { Check } from "lucide-react";
import { useState } from "react";
import { api, useParameter, useWords } from "../core";
import { Button, Frame, Loaded, Progress } from "../ui";
import { changeFile, useTeamFile } from "./file";
import { stages } from "./Stages";
import type { Change, TeamFile } from "./types";
import { words } from "./words";

function Stepper({ done, at, onChoose }: { done: boolean[]; at: number; onChoose: (stage: number) => void }) {
  const w = useWords(words);
  const count = done.filter(Boolean).length;
  return (
    <div className="stack">
      <ol className="team-steps">
        {w.stages.map((title, stage) => (
          <li key={title}>
            <button
              type="button"
              aria-label={title}
              aria-current={stage === at ? "step" : undefined}
              data-done={done[stage]}
              disabled={!done[0]}
              onClick={() => onChoose(stage)}
            >
              <i>{done[stage] ? <Check /> : stage + 1}</i>
              <span>{title}</span>
            </button>
          </li>
        ))}
      </ol>
      <Progress value={count / stages.length} label={w.progress(count)} />
    </div>
  );
}

function Steps({ file, onMade }: { file?: TeamFile; onMade?: (path: string) => void }) {
  const w = useWords(words);
  const done = file?.stages ?? [];
  const [at, setAt] = useState(() =>
    stages.findIndex((_, stage) => !done[stage] || stage === stages.length - 1),
  );
  const onDone = async (change?: Change) => {
    if (!file) return onMade?.((await api.post<TeamFile>("/api/teams", { title: change?.name })).path);
    if (change) await changeFile(file, change);
    setAt(at + 1);
  };
  const Stage = stages[at];
  const back = (
    <span className="grow">
      {at > 0 && (
        <Button variant="ghost" onClick={() => setAt(at - 1)}>
          {w.back}
        </Button>
      )}
    </span>
  );
  return (
    <>
      <Stepper done={done} at={at} onChoose={setAt} />
      <section className="card stack">
        <h2 className="team-title">{w.stages[at]}</h2>
        {Stage && <Stage file={file} onDone={onDone} back={back} />}
      </section>
      <p className="small faint">
        {w.progress(done.filter(Boolean).length)}
        {file?.exists && ` · ${w.keptIn(file.path)}`}
      </p>
    </>
  );
}

export function Assistant() {
  const w = useWords(words);
  const [path, setPath] = useParameter("path");
  const source = useTeamFile(path);
  return (
    <Frame
      title={source.data?.outline?.name ?? w.newTeam}
      parent={{ title: w.team, to: "/team/teams" }}
      width="narrow"
    >
      {path ? (
        <Loaded from={source}>{(file) => <Steps key={path} file={file} />}</Loaded>
      ) : (
        <Steps onMade={setPath} />
      )}
    </Frame>
  );
}
