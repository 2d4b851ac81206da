import type { ReactNode } from "react";
import { Link } from "react-router";

import { Wordmark } from "./Brand";
import styles from "./Shell.module.css";
import { UserMenu } from "./UserMenu";

/** One slim top bar, and the rest of the window for the page, which may take `height: 100%`. */
export function Shell({ bar, children }: { bar?: ReactNode; children: ReactNode }) {
  return (
    <div className={styles.shell}>
      <a href="#page" className={styles.skip}>
        Skip to the page
      </a>
      <header className={styles.bar}>
        <Link to="/" className={styles.home} aria-label="weldweb: all projects">
          <Wordmark />
        </Link>
        {bar}
        <UserMenu />
      </header>
      <main id="page" className={styles.page}>
        {children}
      </main>
    </div>
  );
}
