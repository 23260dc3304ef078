import { MapPinOff } from "lucide-react";
import { Component, useEffect, type ReactNode } from "react";
import {
  connect,
  isConnected,
  messageOf,
  navigate,
  useAccount,
  useData,
  usePath,
  useStore,
  useWords,
} from "../core";
import { pages } from "../pages";
import { NoModel, useFirstStart } from "../start/page";
import { drawer, Empty, Failure, Frame, Modal, Notice } from "../ui";
import { Palette } from "./Palette";
import { Sidebar } from "./Sidebar";
import { words } from "./words";

/** A fault in one page leaves the others usable. */
class Boundary extends Component<{ place: string; children: ReactNode }, { fault?: string }> {
  override state: { fault?: string } = {};
  static getDerivedStateFromError = (error: unknown) => ({ fault: messageOf(error) });
  override componentDidUpdate(before: { place: string }) {
    if (before.place !== this.props.place) this.setState({ fault: undefined });
  }
  override render() {
    if (this.state.fault === undefined) return this.props.children;
    return (
      <Frame title="Cadre">
        <Failure message={this.state.fault} retry={() => this.setState({ fault: undefined })} />
      </Frame>
    );
  }
}

function Banners({ isBare }: { isBare?: boolean }) {
  const w = useWords(words);
  const config = useData<{ error: string | null }>(useAccount().kind === "admin" ? "/api/config" : null, {
    on: ["config"],
  });
  const lacksModel = useFirstStart();
  return (
    <div className="banners" aria-live="polite">
      {lacksModel && !isBare && <NoModel />}
      {!useStore(isConnected) && <Notice tone="warning">{w.offline}</Notice>}
      {config.data?.error && <Notice tone="danger">{w.badConfig(config.data.error)}</Notice>}
    </div>
  );
}

function NoPage() {
  const w = useWords(words);
  return (
    <Frame title="Cadre">
      <Empty icon={MapPinOff} title={w.noPage}>
        {w.noPageHint}
      </Empty>
    </Frame>
  );
}

export function Shell({ checkAccount }: { checkAccount: () => void }) {
  const w = useWords(words);
  const { kind } = useAccount();
  const [first, ...parts] = usePath();
  const isDrawn = useStore(drawer);
  const allowed = pages.filter((page) => page.kinds.includes(kind));
  const listed = allowed
    .filter((page) => page.order !== undefined)
    .sort((a, b) => Number(a.order) - Number(b.order));
  const page = allowed.find((each) => each.path === `/${first}`);
  const home = first ? undefined : listed[0]?.path;
  useEffect(() => connect(checkAccount), [checkAccount]);
  useEffect(() => {
    if (home) navigate(home, { replace: true });
  }, [home]);
  return (
    <div className="shell" data-bare={page?.isBare}>
      <a className="skip button" href="#page">
        {w.skip}
      </a>
      {!page?.isBare && <Sidebar pages={listed} current={page} />}
      {isDrawn && (
        <Modal
          className="drawer"
          aria-label={w.pages}
          onClose={() => drawer.set(false)}
          onClick={() => drawer.set(false)}
        >
          <Sidebar pages={listed} current={page} />
        </Modal>
      )}
      <main id="page" tabIndex={-1}>
        <Banners isBare={page?.isBare} />
        <Boundary key={first} place={parts.join("/")}>
          {page ? <page.View parts={parts} /> : !home && <NoPage />}
        </Boundary>
      </main>
      <Palette pages={listed} />
    </div>
  );
}
