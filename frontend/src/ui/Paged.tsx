import type { UseQueryResult } from "@tanstack/react-query";
import { ChevronLeft, ChevronRight } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";

import { ApiError } from "../api/client";
import { Button } from "./Button";
import { formatCount } from "./format";
import { Loaded } from "./States";
import { useUrlState } from "./useUrlState";

export const PAGE_SIZE = 48;

interface PagedProps<Item> {
  query: UseQueryResult<{ count: number; results: Item[] }>;
  pageSize?: number;
  empty: ReactNode;
  children: (items: Item[]) => ReactNode;
}

/** One page of a list, with its states and a pager. The page number lives in the URL. */
export function Paged<Item>({ query, pageSize = PAGE_SIZE, empty, children }: PagedProps<Item>) {
  const { page, update } = useUrlState();
  const top = useRef<HTMLDivElement>(null);

  // The last page vanishes when its only item is removed.
  const isPastEnd = page > 1 && query.error instanceof ApiError && query.error.status === 404;
  useEffect(() => {
    if (isPastEnd) update({}, { replace: true });
  });

  const turnTo = (next: number) => {
    update({ page: next });
    top.current?.scrollIntoView({ block: "start" });
  };

  return (
    <Loaded query={query}>
      {({ count, results }) =>
        count === 0 ? (
          empty
        ) : (
          <div ref={top} className="stack" style={{ scrollMarginTop: "10rem" }}>
            {children(results)}
            {count > pageSize && (
              <nav aria-label="Pages" className="row">
                <span className="muted push-right">
                  {formatCount((page - 1) * pageSize + 1)}–
                  {formatCount(Math.min(page * pageSize, count))} of {formatCount(count)}
                </span>
                <Button disabled={page === 1} onClick={() => turnTo(page - 1)}>
                  <ChevronLeft /> Previous
                </Button>
                <Button disabled={page * pageSize >= count} onClick={() => turnTo(page + 1)}>
                  Next <ChevronRight />
                </Button>
              </nav>
            )}
          </div>
        )
      }
    </Loaded>
  );
}
