import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import { Link, useWords } from "../core";
import { commonWords } from "./words";

interface ButtonProps extends ComponentProps<"button"> {
  variant?: "primary" | "ghost" | "danger";
  icon?: LucideIcon;
  busy?: boolean;
}

export function Button({
  variant,
  icon: Icon,
  busy,
  disabled,
  className = "",
  children,
  ...rest
}: ButtonProps) {
  return (
    <button
      type="button"
      className={`button ${variant ?? ""} ${className}`}
      disabled={disabled || busy}
      {...rest}
    >
      {busy ? <LoaderCircle className="spin" /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({
  label,
  className = "",
  ...rest
}: ButtonProps & { icon: LucideIcon; label: string }) {
  return (
    <Button variant="ghost" className={`square ${className}`} aria-label={label} title={label} {...rest} />
  );
}

/** Without `onClick`, the list is as long as it gets. */
export function ShowMore({ onClick }: { onClick?: () => void }) {
  const w = useWords(commonWords);
  return (
    onClick && (
      <Button variant="ghost" onClick={onClick}>
        {w.more}
      </Button>
    )
  );
}

/** A link that looks like an IconButton. */
export function IconLink({ icon: Icon, label, to }: { icon: LucideIcon; label: string; to: string }) {
  return (
    <Link className="button ghost square" to={to} aria-label={label} title={label}>
      <Icon />
    </Link>
  );
}
