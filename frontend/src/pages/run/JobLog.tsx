import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useLayoutEffect, useRef } from "react";

import { jobLogQuery, POLL_MS } from "../../api/jobs";
import type { Job } from "../../api/types";
import { Loaded } from "../../ui/States";
import styles from "./Run.module.css";

/** A job's log, which follows new lines unless the reader has scrolled up. */
export function JobLog({ job }: { job: Job }) {
  const query = useQuery({
    ...jobLogQuery(job.id, job.state),
    refetchInterval: job.state === "running" && 2 * POLL_MS,
    placeholderData: keepPreviousData,
  });
  const box = useRef<HTMLPreElement>(null);
  const isFollowing = useRef(true);
  useLayoutEffect(() => {
    if (isFollowing.current) box.current?.scrollTo({ top: box.current.scrollHeight });
  }, [query.data]);
  return (
    <Loaded query={query}>
      {({ text }) => (
        <pre
          ref={box}
          role="log"
          aria-label="Log"
          tabIndex={0}
          className={styles.log}
          onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
            isFollowing.current = scrollHeight - scrollTop - clientHeight < 8;
          }}
        >
          {text || "The log is empty."}
        </pre>
      )}
    </Loaded>
  );
}
