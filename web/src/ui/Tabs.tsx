import { useEffect, useRef } from "react";
import { arrowKeys } from "../core";

interface TabsProps<Id extends string> {
  label: string;
  tabs: readonly { id: Id; label: string; count?: number }[];
  value: Id;
  onChange: (id: Id) => void;
}

export function Tabs<Id extends string>({ label, tabs, value, onChange }: TabsProps<Id>) {
  const row = useRef<HTMLDivElement>(null);
  // Only the row scrolls: scrollIntoView would move the page too.
  useEffect(() => {
    const chosen = row.current?.querySelector<HTMLElement>("[aria-selected=true]");
    if (chosen) row.current?.scrollTo({ left: chosen.offsetLeft - row.current.clientWidth / 3 });
  }, [value]);
  return (
    <div ref={row} className="tabs" role="tablist" aria-label={label} onKeyDown={arrowKeys("button", "row")}>
      {tabs.map((tab) => (
        <button
          key={tab.id}
          type="button"
          role="tab"
          aria-selected={tab.id === value}
          tabIndex={tab.id === value ? 0 : -1}
          onClick={() => onChange(tab.id)}
        >
          {tab.label}
          {tab.count ? <span className="small faint number">{tab.count.toLocaleString()}</span> : null}
        </button>
      ))}
    </div>
  );
}
