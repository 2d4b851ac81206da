import type { ReactNode } from "react";

import { Colophon, Wordmark } from "../../shell/Brand";
import { usePageTitle } from "../../ui/usePageTitle";
import styles from "./Doorway.module.css";

/** The frame of the pages that come before signing in. */
export function Doorway({ title, children }: { title: string; children: ReactNode }) {
  usePageTitle(title);
  return (
    <main className={styles.doorway}>
      <Wordmark />
      <div className={`stack ${styles.card}`}>
        <h1>{title}</h1>
        {children}
      </div>
      <Colophon />
    </main>
  );
}
