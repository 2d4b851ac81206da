import { useQuery } from "@tanstack/react-query";
import { ArrowRight } from "lucide-react";

import { type WeldFilter, weldsQuery } from "../../api/inspections";
import { useProject } from "../../api/project";
import { weldPath } from "../../features/inspection/words";
import { ButtonLink, type ButtonVariant } from "../../ui/Button";
import { PAGE_SIZE } from "../../ui/Paged";

interface NextWeldProps {
  afterId?: number;
  filter?: WeldFilter;
  variant: ButtonVariant;
}

/** Leads to the next weld that awaits a verdict, if there is one. */
export function NextWeld({ afterId, filter, variant }: NextWeldProps) {
  const query = { ...filter, state: "waiting", page_size: PAGE_SIZE } as const;
  const welds = useQuery(weldsQuery(useProject().id, query)).data?.results ?? [];
  const next = welds[(welds.findIndex(({ id }) => id === afterId) + 1) % welds.length];
  if (!next || next.id === afterId) return null;
  return (
    <ButtonLink variant={variant} to={weldPath(next)} title={next.name}>
      Next waiting weld <ArrowRight />
    </ButtonLink>
  );
}
