// Choosing a model: one that is on this machine already, or one to download.
import { useEffect, useEffectEvent, useState } from "react";
import { api, formatBytes, useData, useWords } from "../core";
import { Badge, Button, Input, Loaded, Notice, Progress, useAction } from "../ui";
import { isUnderWay, type Choices, type Download, type Setup } from "./api";
import { Option, StepForm, type StepProps } from "./parts";
import { words } from "./words";

type Words = (typeof words)["en"];

interface Offer {
  title: string;
  note?: string;
  /** What choosing it sends. None keeps the model in use. */
  body?: { file: string } | { server: string } | { model: string };
  isRecommended?: boolean;
  /** It is listed only on request. */
  isRare?: boolean;
}

function offersOf({ installed, servers, catalogue }: Choices, inUse: string | undefined, w: Words): Offer[] {
  const files = installed.filter(({ name }) => name !== inUse);
  const running = servers.filter(({ model }) => model !== inUse);
  const absent = catalogue.filter(({ file }) => !installed.some(({ name }) => name === file));
  return [
    ...(inUse ? [{ title: inUse, note: w.inUse }] : []),
    ...files.map(({ name, size }) => ({
      title: name,
      note: w.fileHere(formatBytes(size)),
      body: { file: `models/${name}` },
    })),
    ...running.map(({ provider, base_url: server, model }) => ({
      title: model,
      note: w.serverHere(provider, server),
      body: { server },
    })),
    ...absent.map(({ name, gigabytes, recommended, suits }) => ({
      title: name,
      note: w.toDownload(formatBytes(gigabytes * 1e9), suits),
      body: { model: name },
      isRecommended: recommended,
      isRare: !recommended,
    })),
  ];
}

function Fetching({ download: { state, model = "", done = 0, size = 0 } }: { download: Download }) {
  const w = useWords(words);
  const stop = useAction(() => api.delete("/api/setup/download"));
  const title = state === "converting" ? w.converting(model) : w.fetching(model);
  return (
    <div className="card stack">
      <div className="row">
        <strong className="grow">{title}</strong>
        <Button onClick={stop.run}>{w.stop}</Button>
      </div>
      <Progress label={title} value={state === "converting" ? 1 : done / (size || 1)} />
      <span className="small muted number">
        {size ? `${formatBytes(done)} / ${formatBytes(size)}` : w.pleaseWait}
      </span>
      <span className="small faint">{w.mayLeave}</span>
    </div>
  );
}

function Setback({ download: { state, error, next } }: { download: Download }) {
  const w = useWords(words);
  const tryNext = useAction(() => api.post("/api/setup/download", { model: next }));
  if (state === "cancelled") return <Notice>{w.stopped}</Notice>;
  if (state !== "failed") return null;
  return (
    <Notice tone="danger" action={next && <Button onClick={tryNext.run}>{w.tryInstead(next)}</Button>}>
      {error}
    </Notice>
  );
}

function Offers({ choices, setup, back, next }: StepProps & { choices: Choices; setup: Setup }) {
  const w = useWords(words);
  const offers = offersOf(choices, setup.model, w);
  const [chosen, choose] = useState(setup.download.state === "done" ? undefined : setup.download.model);
  const [path, setPath] = useState("");
  const [showsAll, setShowsAll] = useState(false);
  const ownFile: Offer = { title: w.otherFile, body: { file: path.trim() }, isRare: true };
  const all = [...offers, ownFile];
  const offer = all.find(({ title }) => title === chosen) ?? all.find(({ isRare }) => !isRare) ?? ownFile;
  const isDownload = offer.body && "model" in offer.body;
  const submit = async () => {
    if (isDownload) return api.post("/api/setup/download", offer.body);
    if (offer.body) await api.put("/api/setup/model", offer.body);
    return next();
  };
  return (
    <StepForm
      title={w.modelTitle}
      hint={w.modelHint}
      back={back}
      submit={submit}
      label={isDownload ? w.download : undefined}
      disabled={offer === ownFile && !path.trim()}
    >
      <Setback download={setup.download} />
      {all
        .filter((each) => showsAll || !each.isRare || each === offer)
        .map((each) => (
          <Option
            key={each.title}
            {...each}
            checked={each === offer}
            onChoose={() => choose(each.title)}
            aside={each.isRecommended && <Badge tone="accent">{w.recommended}</Badge>}
          />
        ))}
      {offer === ownFile && (
        <Input
          aria-label={w.otherFile}
          placeholder="~/Downloads/model.gguf"
          value={path}
          onChange={setPath}
        />
      )}
      {!showsAll && (
        <Button variant="ghost" onClick={() => setShowsAll(true)}>
          {w.moreModels}
        </Button>
      )}
      {!choices.has_engine && (offer.body ? !("server" in offer.body) : offer.title.endsWith(".gguf")) && (
        <Notice tone="warning">{w.noEngine}</Notice>
      )}
    </StepForm>
  );
}

export function ModelStep({ setup, back, next }: StepProps & { setup: Setup }) {
  const w = useWords(words);
  const choices = useData<Choices>("/api/setup/models", { on: ["config"] });
  const { download } = setup;
  // A download that ends in sight leads on by itself; one that had ended before does not.
  const [atFirst] = useState(download);
  const hasEnded =
    download.state === "done" && (atFirst.state !== "done" || atFirst.model !== download.model);
  const goOn = useEffectEvent(next);
  useEffect(() => {
    if (hasEnded) goOn();
  }, [hasEnded]);
  if (!isUnderWay(download))
    return (
      <Loaded from={choices}>
        {(data) => <Offers choices={data} setup={setup} back={back} next={next} />}
      </Loaded>
    );
  return (
    <StepForm title={w.modelTitle} hint={w.modelHint} back={back} submit={next} disabled>
      <Fetching download={download} />
    </StepForm>
  );
}
