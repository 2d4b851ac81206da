import type { UseQueryResult } from "@tanstack/react-query";
import { CircleAlert, type LucideIcon, SearchX } from "lucide-react";
import type { ReactNode } from "react";

import { ApiError } from "../api/client";
import { Button, ButtonLink } from "./Button";
import styles from "./States.module.css";

interface EmptyProps {
  icon?: LucideIcon;
  title: string;
  /** What to do next. */
  children?: ReactNode;
  action?: ReactNode;
}

export function Empty({ icon: Icon, title, children, action }: EmptyProps) {
  return (
    <div className={styles.state}>
      {Icon && <Icon />}
      <h2>{title}</h2>
      {children && <p className="muted">{children}</p>}
      {action && <div className={`row ${styles.action}`}>{action}</div>}
    </div>
  );
}

export function Loading({ label = "Loading…" }: { label?: string }) {
  return (
    <p role="status" className={`muted ${styles.state} ${styles.loading}`}>
      {label}
    </p>
  );
}

export function NotFound() {
  return (
    <Empty icon={SearchX} title="Not found" action={<ButtonLink to="/">All projects</ButtonLink>}>
      The link may be wrong, or lead to something in the bin. If it came from a colleague, ask the
      project's owner to add you as a member.
    </Empty>
  );
}

export function ErrorState({ error, onRetry }: { error: Error; onRetry?: () => void }) {
  if (error instanceof ApiError && error.status === 404) return <NotFound />;
  return (
    <div role="alert">
      <Empty
        icon={CircleAlert}
        title="This could not be loaded"
        action={onRetry && <Button onClick={onRetry}>Try again</Button>}
      >
        {error.message}
      </Empty>
    </div>
  );
}

interface LoadedProps<Data> {
  query: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}

/** A query's data, or its loading or error state. A failed refresh keeps what is on show. */
export function Loaded<Data>({ query, children }: LoadedProps<Data>) {
  if (query.data !== undefined) return children(query.data);
  if (query.error) return <ErrorState error={query.error} onRetry={() => void query.refetch()} />;
  return <Loading />;
}
