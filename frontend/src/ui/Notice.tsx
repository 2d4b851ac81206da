import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

import styles from "./Notice.module.css";

const ICONS = { info: Info, good: CircleCheck, warning: TriangleAlert, danger: CircleAlert };

interface NoticeProps {
  tone?: keyof typeof ICONS;
  children: ReactNode;
  action?: ReactNode;
}

export function Notice({ tone = "info", children, action }: NoticeProps) {
  const Icon = ICONS[tone];
  return (
    <div role={tone === "danger" ? "alert" : "status"} className={styles.notice} data-tone={tone}>
      <Icon />
      <div className={styles.text}>{children}</div>
      {action}
    </div>
  );
}

/** Why an action failed; nothing while it hasn't. */
export function ErrorNotice({ error }: { error: Error | null }) {
  return error && <Notice tone="danger">{error.message}</Notice>;
}
