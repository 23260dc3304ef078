import { ChevronRight, Menu } from "lucide-react";
import { useEffect, type ReactNode } from "react";
import { createStore, Link, useWords } from "../core";
import { IconButton } from "./Button";
import { commonWords } from "./words";

/** Whether the sidebar is drawn out, on a phone. */
export const drawer = createStore(false);

interface FrameProps {
  title: string;
  /** The page that this one belongs to. */
  parent?: { title: string; to: string };
  actions?: ReactNode;
  /** A second bar, for tabs and filters. */
  tools?: ReactNode;
  /** "full": no padding, and a column that the children can fill. */
  width?: "narrow" | "wide" | "full";
  children: ReactNode;
}

/** Every page's outermost element: its title bar, and a body that scrolls. */
export function Frame({ title, parent, actions, tools, width = "wide", children }: FrameProps) {
  const w = useWords(commonWords);
  useEffect(() => {
    document.title = `${title} · Cadre`;
  }, [title]);
  return (
    <div className="frame">
      <header className="frame-head row">
        <IconButton className="phone-only" icon={Menu} label={w.menu} onClick={() => drawer.set(true)} />
        {parent && <Link to={parent.to}>{parent.title}</Link>}
        {parent && <ChevronRight className="faint" />}
        <h1 className="grow truncate">{title}</h1>
        {actions}
      </header>
      {tools && <div className="frame-tools row wrap">{tools}</div>}
      <div className="frame-body">
        {width === "full" ? children : <div className={`frame-column stack ${width}`}>{children}</div>}
      </div>
    </div>
  );
}
