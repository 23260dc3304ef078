import { submitOnModEnter } from "../core";

interface EditorProps {
  label: string;
  value: string;
  /** Absent: the text can only be read. */
  onChange?: (value: string) => void;
  /** Lines with a fault, counted from 1. */
  faultyLines?: readonly number[];
  minLines?: number;
}

/** Plain text with line numbers. Tab still moves the focus on. */
export function Editor({ label, value, onChange, faultyLines = [], minLines = 10 }: EditorProps) {
  const lines = value.split("\n");
  return (
    <div className="editor">
      <div className="editor-lines" aria-hidden>
        {lines.map((_, at) => (
          <div key={at} data-tone={faultyLines.includes(at + 1) ? "danger" : undefined}>
            {at + 1}
          </div>
        ))}
      </div>
      <textarea
        aria-label={label}
        value={value}
        rows={Math.max(lines.length, minLines)}
        wrap="off"
        spellCheck={false}
        autoCapitalize="off"
        readOnly={!onChange}
        onKeyDown={submitOnModEnter}
        onChange={(event) => onChange?.(event.target.value)}
      />
    </div>
  );
}
