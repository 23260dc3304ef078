import { Copy } from "lucide-react";
import { useWords } from "../core";
import { IconButton } from "./Button";
import { toast, useAction } from "./Toasts";
import { commonWords } from "./words";

/** A page that is served over plain HTTP to another machine has no clipboard. */
export function CopyButton({ text }: { text: string }) {
  const w = useWords(commonWords);
  const copy = useAction(() => navigator.clipboard.writeText(text).then(() => toast(w.copied)));
  return isSecureContext && text ? (
    <IconButton icon={Copy} label={w.copy} onClick={() => copy.run()} />
  ) : null;
}
