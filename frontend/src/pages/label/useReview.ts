import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";

import { hasRole, useProject } from "../../api/project";
import { reviewEventsQuery, reviewFilm, reviewKey, takeBackSubmission } from "../../api/review";
import type { Film, Schemas } from "../../api/types";
import { useAction } from "../../api/useAction";
import type { Labels } from "../../editor/labels";
import type { LabelStore } from "../../editor/labelStore";
import type { UndoHistory } from "../../ui/undoHistory";
import { filmQuery, NEIGHBOURS_KEY } from "../../api/films";

interface Order {
  verdict: Schemas["ReviewRequest"]["verdict"];
  comment?: string;
  /** The labels that were judged, if not those on screen now. */
  seen?: Labels;
}

/** Taking a submission back also takes back the read mark that it gave. */
type Submission = "submit" | { wasRead: boolean };

/** Submitting, approving and sending back. An action is undefined where it isn't on offer. */
export function useReview(film: Film, store: LabelStore, history: UndoHistory) {
  const project = useProject();
  const queryClient = useQueryClient();
  const isBlind = film.my_reading !== null;
  const { data: events = [] } = useQuery({ ...reviewEventsQuery(film.id), enabled: !isBlind });
  const [isSendingBack, setSendingBack] = useState(false);
  const reload = async () => {
    // A review may make a revision, and a refused one means that somebody else has.
    await store.refresh();
    void queryClient.invalidateQueries({ queryKey: NEIGHBOURS_KEY });
    await Promise.all([
      queryClient.invalidateQueries({ queryKey: filmQuery(film.id).queryKey, exact: true }),
      queryClient.invalidateQueries({ queryKey: reviewKey(film.id) }),
    ]);
  };
  const post = async ({ verdict, comment, seen }: Order) => {
    const body = { verdict, comment, revision: await store.savedRevision(seen) };
    await reviewFilm(film.id, body);
  };
  const submitOrTakeBack = async (order: Submission): Promise<Submission> => {
    if (order === "submit") {
      const wasRead = store.labels.get().is_read;
      await post({ verdict: "submitted" }).finally(reload);
      return { wasRead };
    }
    await takeBackSubmission(film.id).finally(reload);
    if (!order.wasRead) store.edit({ ...store.labels.get(), is_read: false });
    return "submit";
  };
  const judge = useAction({
    mutationFn: async (order: Order) => {
      if (order.verdict === "submitted") return history.perform("submit", submitOrTakeBack);
      // A review stays on record, and undo must not change the labels behind it.
      await post(order)
        .then(() => history.clear())
        .finally(reload);
    },
  });

  const { state } = film;
  const mayLabel = !isBlind && hasRole(project, "labeller");
  const mayReview = !isBlind && hasRole(project, "reviewer");
  const give = (order: Order) => {
    if (!judge.isPending) judge.mutate(order);
  };
  return {
    events,
    judge,
    isSendingBack,
    stopSendingBack: () => setSendingBack(false),
    submit:
      mayLabel && state !== "submitted" && state !== "approved"
        ? () => give({ verdict: "submitted" })
        : undefined,
    approve:
      mayReview && state !== "approved" && state !== "unread"
        ? (seen?: Labels) => give({ verdict: "approved", seen })
        : undefined,
    sendBack:
      mayReview && state !== "sent_back" && state !== "unread"
        ? () => setSendingBack(true)
        : undefined,
  };
}

export type Review = ReturnType<typeof useReview>;
