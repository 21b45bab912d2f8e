import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

interface Props {
  icon: LucideIcon;
  label: string;
  onClick(): void;
}

export function IconButton({ icon: Icon, label, onClick }: Props): ReactNode {
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      onClick={onClick}
      className="btn btn-square btn-ghost btn-sm text-muted"
    >
      <Icon />
    </button>
  );
}
