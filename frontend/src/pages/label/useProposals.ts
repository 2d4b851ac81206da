import { useQuery } from "@tanstack/react-query";
import { useEffect, useMemo, useState } from "react";
import { useSearchParams } from "react-router";

import { useJob } from "../../api/jobs";
import { proposalsQuery, usePromoted, useProposalSources } from "../../api/promotions";
import type { Film } from "../../api/types";
import type { BoxTool } from "../../editor/boxTool";
import type { Editor } from "../../editor/editor";
import type { LabelStore } from "../../editor/labelStore";
import { ProposalDeck } from "../../editor/proposalDeck";
import { proposalTool } from "../../editor/proposalTool";
import { numberIn } from "../../ui/query";
import { useObserved } from "../../ui/useObserved";
import type { View } from "../../viewer/view";

const SEARCH_POLL_MS = 300;

/** On with a model or a script's proposals, and under inspection, until the user says otherwise. */
function useWanted(film: Film, isInspecting: boolean) {
  const key = `weldweb.proposals.${film.project}`;
  const [choice, setChoice] = useState(() => (isInspecting ? "true" : localStorage.getItem(key)));
  const hasModel = usePromoted() !== undefined;
  const hasSource = Boolean(useProposalSources().data?.length);
  const isWanted = choice === null ? hasModel || hasSource : choice === "true";
  const toggle = () => {
    setChoice(String(!isWanted));
    if (!isInspecting) localStorage.setItem(key, String(!isWanted));
  };
  return { isWanted, toggle };
}

/** What a model proposes for the open film. */
export function useProposals(
  film: Film,
  store: LabelStore,
  editor: Editor,
  boxTool: BoxTool,
  view: View,
  isAllowed: boolean,
) {
  const linkedInspectionId = numberIn(useSearchParams()[0], "inspection");
  const { isWanted, toggle } = useWanted(film, linkedInspectionId !== undefined);
  const isOn = isAllowed && isWanted;
  const query = useQuery({ ...proposalsQuery(film), enabled: isOn });
  const { refetch } = query;
  const offer = isOn ? query.data : undefined;
  const job = useJob(offer?.job?.id, SEARCH_POLL_MS).data;
  useEffect(() => {
    if (job?.state === "succeeded") void refetch();
  }, [job?.state, refetch]);

  const { deck, tool } = useMemo(() => {
    const deck = new ProposalDeck(editor, (rect) => view.reveal(rect), store);
    return { deck, tool: proposalTool(deck, boxTool, view.overlaysShown) };
  }, [editor, boxTool, view, store]);
  useEffect(() => store.dismissals.forgetConfirmed(), [store]);

  const inspectionId = offer?.inspection ?? linkedInspectionId;
  const { is_read } = useObserved(editor.store.labels);
  const isOffered = isAllowed && (!is_read || inspectionId !== undefined);
  const proposals = isOffered ? offer?.proposals : undefined;
  useEffect(() => deck.proposals.set(proposals ?? []), [deck, proposals]);
  useEffect(() => deck.leastScore.set(offer?.threshold ?? 0), [deck, offer?.threshold]);

  const error = isOn ? query.error : null;
  return { deck, tool, offer, job, error, refetch, isOffered, isOn, toggle, inspectionId };
}

export type Proposals = ReturnType<typeof useProposals>;
