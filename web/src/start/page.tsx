// The first start: a language, a model, a team, and an example to watch.
import { Check, Rocket } from "lucide-react";
import { useEffect, useState } from "react";
import { type TaskList } from "../board/types";
import {
  api,
  createPreference,
  language,
  Link,
  navigate,
  url,
  useChoice,
  useData,
  useStore,
  useWords,
  type Page,
} from "../core";
import { type Teams } from "../team/types";
import { Loaded, Notice } from "../ui";
import { useSetup, type Setup } from "./api";
import { ModelStep } from "./ModelStep";
import { Option, StepForm, type StepProps } from "./parts";
import { words } from "./words";
import "./start.css";

const steps = ["language", "model", "team", "example"] as const;
const wasShown = createPreference("cadre.started", ["no", "yes"], "no");

function LanguageStep({ next }: StepProps) {
  const w = useWords(words);
  const chosen = useStore(language);
  return (
    <StepForm title={w.welcome} hint={w.welcomeHint} submit={next}>
      <Option title="English" checked={chosen === "en"} onChoose={() => language.set("en")} />
      <Option title="简体中文" checked={chosen === "zh"} onChoose={() => language.set("zh")} />
    </StepForm>
  );
}

function TeamStep({ setup, back, next }: StepProps & { setup: Setup }) {
  const w = useWords(words);
  const list = useData<Teams>("/api/teams");
  const [chosen, choose] = useState("");
  const hints: Record<string, string> = w.teamHints;
  const submit = async () => {
    if (chosen) await api.post(url`/api/teams/${chosen}/use`);
    next();
  };
  return (
    <StepForm title={w.teamTitle} hint={w.teamHint} back={back} submit={submit}>
      <Option
        title={setup.team ?? w.builtIn}
        note={setup.team ? w.inUse : w.builtInHint}
        checked={!chosen}
        onChoose={() => choose("")}
      />
      <Loaded from={list}>
        {({ teams }) =>
          teams.map(
            ({ name, title, members }) =>
              title &&
              title !== setup.team && (
                <Option
                  key={name}
                  title={title}
                  note={hints[name]}
                  checked={chosen === name}
                  onChoose={() => choose(name)}
                  aside={<span className="small faint number">{w.members(members)}</span>}
                />
              ),
          )
        }
      </Loaded>
    </StepForm>
  );
}

function ExampleStep({ setup, back }: StepProps & { setup: Setup }) {
  const w = useWords(words);
  const own = useStore(language);
  const list = useData<{ examples: { name: string; language: string; request: string; files: string[] }[] }>(
    "/api/setup/examples",
  );
  const examples = (list.data?.examples ?? [])
    .filter((each) => each.language === own)
    .sort((a, b) => a.files.length - b.files.length);
  const [given, choose] = useState<string>();
  const chosen = given ?? examples[0]?.name;
  const titles: Record<string, string> = w.examples;
  const submit = async () => {
    const started = chosen
      ? await api.post<{ task: string }>(url`/api/setup/examples/${chosen}/run`)
      : undefined;
    navigate(started ? url`/tasks/${started.task}` : "/tasks");
  };
  return (
    <StepForm
      title={w.exampleTitle}
      hint={w.exampleHint}
      back={back}
      submit={submit}
      label={chosen ? w.runExample : w.finish}
      disabled={chosen !== "" && !(chosen && setup.model)}
    >
      <Loaded from={list}>
        {() =>
          examples.map(({ name, request }) => (
            <Option
              key={name}
              title={titles[name.replace(`-${own}`, "")] ?? name}
              note={request.replace(/\n+/g, "\n")}
              checked={chosen === name}
              onChoose={() => choose(name)}
            />
          ))
        }
      </Loaded>
      <Option title={w.noExample} checked={chosen === ""} onChoose={() => choose("")} />
    </StepForm>
  );
}

const views = { language: LanguageStep, model: ModelStep, team: TeamStep, example: ExampleStep };

function Start() {
  const w = useWords(words);
  const setup = useSetup();
  const [step, go] = useChoice("step", steps, "language");
  const at = steps.indexOf(step);
  const View = views[step];
  useEffect(() => wasShown.set("yes"), []);
  useEffect(() => {
    document.title = `${w.title} · Cadre`;
  }, [w]);
  return (
    <div className="start stack">
      <div className="row">
        <img src="/assets/icon.svg" alt="" width={24} height={24} />
        <strong className="grow">Cadre</strong>
        <Link className="muted" to="/tasks">
          {w.later}
        </Link>
      </div>
      <ol className="start-steps">
        {steps.map((each, index) => (
          <li key={each} aria-current={index === at ? "step" : undefined} data-done={index < at}>
            {index < at && <Check />}
            {w.steps[each]}
          </li>
        ))}
      </ol>
      <Loaded from={setup}>
        {(data) => (
          <View setup={data} back={() => go(steps[at - 1] ?? "")} next={() => go(steps[at + 1] ?? "")} />
        )}
      </Loaded>
    </div>
  );
}

/**
 * An admin who opens the panel's own address is taken to the first start while there is no model, and once if
 * there is no task yet. The result is whether a model is lacking.
 */
export function useFirstStart() {
  const setup = useSetup().data;
  const [leadsThere, setLeadsThere] = useState(location.pathname === "/");
  const list = useData<TaskList>(setup && leadsThere ? "/api/tasks?limit=1" : null).data;
  useEffect(() => {
    if (!setup || !list) return;
    setLeadsThere(false);
    const isNew = list.tasks.length === 0 && wasShown.get() === "no";
    if ((isNew || !setup.model) && location.pathname === "/tasks") navigate("/start", { replace: true });
  }, [setup, list]);
  return setup !== undefined && !setup.model;
}

export function NoModel() {
  const w = useWords(words);
  return (
    <Notice tone="warning">
      {w.noModel} <Link to="/start?step=model">{w.modelTitle}</Link>
    </Notice>
  );
}

export const startPage: Page = {
  path: "/start",
  title: { en: words.en.title, zh: words.zh.title },
  icon: Rocket,
  order: 150,
  kinds: ["admin"],
  isBare: true,
  View: Start,
};
