import { useQuery } from "@tanstack/react-query";
import { useCallback, useMemo, useState } from "react";

import { addComment, changeComment, commentsQuery } from "../../api/review";
import type { Film, Schemas } from "../../api/types";
import { useAction } from "../../api/useAction";
import { useRefresh } from "../../api/useRefresh";
import { commentDraft, NO_COMMENT } from "../../editor/commentDraft";
import { useDraftOwner } from "../../editor/openStores";
import type { Pin } from "../../editor/pins";
import { clamp, type Point } from "../../viewer/geometry";
import type { Tool } from "../../viewer/controls/pointer";
import { useObserved } from "../../ui/useObserved";

export type Comment = Schemas["Comment"];

export function placeOf({ x, y }: Comment): Point | null {
  return x == null || y == null ? null : { x, y };
}

/** A film's comments, and the one being written, which outlasts the page. */
export function useComments(film: Film) {
  const options = commentsQuery(film.id);
  const query = useQuery({ ...options, enabled: film.my_reading === null });
  const refresh = useRefresh(options.queryKey);
  const draft = commentDraft(useDraftOwner(), film.id);
  const { text, pin } = useObserved(draft);
  const setText = (text: string) => draft.set({ ...draft.get(), text });
  const setPin = useCallback((pin: Point | null) => draft.set({ ...draft.get(), pin }), [draft]);
  const [isPinning, setPinning] = useState(false);
  /** Counts the requests to put the cursor in the comment. */
  const [prompts, setPrompts] = useState(0);
  const comments = film.my_reading === null ? query.data : undefined;

  const add = useAction({
    mutationFn: () => addComment(film.id, { text, ...pin }),
    onSuccess: () => {
      draft.set(NO_COMMENT);
      setPrompts(0);
      return refresh();
    },
  });
  const resolve = useAction({
    mutationFn: ({ id, resolved }: Pick<Comment, "id" | "resolved">) =>
      changeComment(id, { resolved }),
    onSuccess: refresh,
  });

  const { width, height } = film;
  const { begin, pinTool } = useMemo(() => {
    const begin = (at: Point | null) => {
      if (at) setPin({ x: clamp(at.x, 0, width), y: clamp(at.y, 0, height) });
      setPinning(false);
      setPrompts((count) => count + 1);
    };
    const pinTool: Tool = { press: () => null, click: begin, hover: () => "cell" };
    return { begin, pinTool };
  }, [width, height, setPin]);

  const pins = useMemo(() => {
    const open = (comments ?? []).flatMap((comment, index): Pin[] => {
      const place = placeOf(comment);
      return place && !comment.resolved ? [{ ...place, text: String(index + 1) }] : [];
    });
    return pin && comments ? [...open, { ...pin, text: "+" }] : open;
  }, [comments, pin]);

  const openCount = comments?.filter(({ resolved }) => !resolved).length ?? 0;
  return {
    ...{ query, openCount, pins, add, resolve },
    ...{ text, setText, pin, setPin, isPinning, setPinning, pinTool, begin, prompts, setPrompts },
  };
}

export type Commenting = ReturnType<typeof useComments>;
