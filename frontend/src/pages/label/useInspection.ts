import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useCallback, useEffect, useMemo, useState } from "react";

import { ApiError } from "../../api/client";
import {
  fetchFilmInWeld,
  type FilmChange,
  filmInWeldQuery,
  type FilmRecord,
  INSPECTION_KEY,
  markIndications,
  recordFilm,
} from "../../api/inspections";
import type { Film, Schemas } from "../../api/types";
import { useAction } from "../../api/useAction";
import type { Editor } from "../../editor/editor";
import { boxesById, type LabelBox, sameBox } from "../../editor/labels";
import type { LabelStore } from "../../editor/labelStore";
import type { Tool } from "../../viewer/controls/pointer";
import { clamp, type Point } from "../../viewer/geometry";

type Mark = boolean | null;

interface Marking {
  marks: [box: LabelBox, acceptable: Mark][];
  /** If given, no other mark is overwritten. */
  was?: Mark;
}

/** The open film as one of a weld's, if it is under inspection. A signed weld's starts locked. */
export function useFilmInWeld(film: Film, store: LabelStore) {
  const queryClient = useQueryClient();
  const isSighted = film.my_reading === null;
  const { data } = useQuery({ ...filmInWeldQuery(film.id), enabled: isSighted });
  const { weld = null, record = null } = (isSighted && data) || {};
  const [isUnlocked, setUnlocked] = useState(false);

  const isInspected = weld !== null;
  useEffect(() => {
    if (!isInspected) return;
    return store.state.subscribe(() => {
      if (store.state.get().kind !== "saved") return;
      void queryClient.invalidateQueries({ queryKey: INSPECTION_KEY });
    });
  }, [isInspected, store, queryClient]);
  // Its weld id, scale and region are saved apart from its labels.
  const details = JSON.stringify([film.weld, film.mm_per_px, film.region, film.picture_version]);
  useEffect(
    () => () => void queryClient.invalidateQueries({ queryKey: INSPECTION_KEY }),
    [details, queryClient],
  );

  const isLocked = weld?.latest != null && !weld.is_changed && !isUnlocked;
  return { weld, record, isLocked, unlock: () => setUnlocked(true) };
}

/** What the record has in the fields that `change` names. */
function valuesIn(record: FilmRecord, change: FilmChange): FilmChange {
  const pick = (from: object, like: object) =>
    Object.fromEntries(Object.entries(from).filter(([name]) => name in like));
  const quality = change.quality && { quality: pick(record.quality, change.quality) };
  return { ...pick(record, change), ...quality };
}

/** Other edits may be saved meanwhile, as long as these boxes are still as the reader saw them. */
async function markBoxes(
  filmId: number,
  store: LabelStore,
  seen: LabelBox[],
  change: { acceptable: Mark; was?: Mark },
): Promise<Schemas["FilmInWeld"]> {
  await store.sync();
  const [now, revision] = [boxesById(store.labels.get()), store.revision.get()];
  if (store.state.get().kind !== "saved") {
    throw new Error("Your edits to this film are not saved yet. Mark it again once they are.");
  }
  if (!seen.every((box) => sameBox(box, now.get(box.id)))) {
    throw new Error("The indication has changed since you looked. Check it and mark it again.");
  }
  try {
    const indications = seen.map(({ id }) => id);
    return await markIndications(filmId, { revision, indications, ...change });
  } catch (error) {
    if (!(error instanceof ApiError && error.status === 409)) throw error;
    await store.refresh();
    if (store.revision.get() === revision) throw error;
    return markBoxes(filmId, store, seen, change);
  }
}

/** Records a film's details and marks, each as a step of undo. */
export function useRecording(film: Film, store: LabelStore, editor: Editor) {
  const queryClient = useQueryClient();
  const show = (latest: Schemas["FilmInWeld"]) => {
    queryClient.setQueryData(filmInWeldQuery(film.id).queryKey, latest);
    void queryClient.invalidateQueries({ queryKey: INSPECTION_KEY });
  };
  const fetchRecord = async () => {
    const { record } = await fetchFilmInWeld(film.id);
    if (!record) throw new Error("This film has been withdrawn from inspection.");
    return record;
  };

  interface Order {
    change: FilmChange;
    /** For an undo, the values that it expects to replace. */
    replaces?: FilmChange;
  }
  const sendChange = async ({ change, replaces }: Order): Promise<Order> => {
    const before = valuesIn(await fetchRecord(), change);
    if (replaces && JSON.stringify(replaces) !== JSON.stringify(before)) {
      throw new Error("Someone else has changed that since. Nothing was overwritten.");
    }
    const latest = await recordFilm(film.id, change);
    show(latest);
    return { change: before, replaces: valuesIn(latest.record!, change) };
  };
  const perform = (change: FilmChange) => editor.history.perform<Order>({ change }, sendChange);
  const change = useAction({ mutationFn: perform });
  /** For what is typed, as each field keeps its own refusal. */
  const enter = useAction({ mutationFn: perform }).mutateAsync;

  const sendMarks = async ({ marks, was }: Marking): Promise<Marking> => {
    const before = new Map((await fetchRecord()).indications.map((i) => [i.id, i.acceptable]));
    for (const acceptable of new Set(marks.map(([, each]) => each))) {
      const boxes = marks.filter(([, each]) => each === acceptable).map(([box]) => box);
      show(await markBoxes(film.id, store, boxes, { acceptable, was }));
    }
    const [given, ...others] = new Set(marks.map(([, each]) => each));
    return {
      marks: marks.map(([box]) => [box, before.get(box.id) ?? null]),
      was: others.length === 0 ? given : undefined,
    };
  };
  const marking = useAction({
    mutationFn: (order: Marking) => editor.history.perform(order, sendMarks),
    onError: () => void queryClient.invalidateQueries({ queryKey: INSPECTION_KEY }),
  });
  const { mutate } = marking;
  const mark = useCallback(
    (ids: string[], acceptable: Mark, was?: Mark) => {
      const boxes = editor.boxes.filter(({ id }) => ids.includes(id));
      mutate({ marks: boxes.map((box) => [box, acceptable]), was });
    },
    [mutate, editor],
  );

  /** "choosing" until the lead marker is clicked, and then its place until its value is typed. */
  const [newMarker, setNewMarker] = useState<Point | "choosing" | null>(null);
  const { width, height } = film;
  const { placeMarker, markerTool } = useMemo(() => {
    const placeMarker = ({ x, y }: Point) =>
      setNewMarker({ x: clamp(Math.round(x), 0, width), y: clamp(Math.round(y), 0, height) });
    const markerTool: Tool = { press: () => null, click: placeMarker, hover: () => "cell" };
    return { placeMarker, markerTool };
  }, [width, height]);

  return { change, enter, marking, mark, newMarker, setNewMarker, placeMarker, markerTool };
}

export type Recording = ReturnType<typeof useRecording>;
