// A list beside what is chosen from it. On a phone the list is a drawer.
import { PanelLeft } from "lucide-react";
import type { MouseEvent, ReactNode } from "react";
import { arrowKeys, createStore, useStore } from "../core";
import { IconButton } from "./Button";
import { Modal } from "./Dialog";
import { SearchBox } from "./Field";

const isDrawn = createStore(false);

export function ListButton({ label }: { label: string }) {
  return (
    <IconButton className="split-button" icon={PanelLeft} label={label} onClick={() => isDrawn.set(true)} />
  );
}

function closeOnChoice({ target, currentTarget }: MouseEvent) {
  if (target === currentTarget || (target instanceof Element && target.closest("a"))) isDrawn.set(false);
}

export function Split({ label, list, children }: { label: string; list: ReactNode; children: ReactNode }) {
  const nav = (
    <nav className="split-list" aria-label={label} onKeyDown={arrowKeys("input[type=search], a")}>
      {list}
    </nav>
  );
  return (
    <div className="split">
      {useStore(isDrawn) ? (
        <Modal
          className="drawer"
          aria-label={label}
          onClose={() => isDrawn.set(false)}
          onClick={closeOnChoice}
        >
          {nav}
        </Modal>
      ) : (
        nav
      )}
      {children}
    </div>
  );
}

interface ListProps {
  search: { label: string; value: string; onChange: (text: string) => void };
  /** Makes a new one. */
  action: ReactNode;
  error?: Error;
  children: ReactNode;
}

export function SplitList({ search, action, error, children }: ListProps) {
  return (
    <>
      <div className="split-head row">
        <SearchBox className="grow" {...search} />
        {action}
      </div>
      <div className="split-items">
        {children}
        {error && <p className="field-error">{error.message}</p>}
      </div>
    </>
  );
}
