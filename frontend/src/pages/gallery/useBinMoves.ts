import { useState } from "react";

import type { Film } from "../../api/types";
import { useAction } from "../../api/useAction";
import { UndoHistory } from "../../ui/undoHistory";
import { useObserved } from "../../ui/useObserved";

interface Move {
  which: Film[];
  toBin: boolean;
}

/** Moving films to the bin and out of it, as steps of undo. */
export function useBinMoves(setBinned: (which: Film[], toBin: boolean) => Promise<void>) {
  const [history] = useState(() => new UndoHistory());
  const [justBinned, setJustBinned] = useState<Film[] | null>(null);
  const send = async ({ which, toBin }: Move) => {
    await setBinned(which, toBin);
    setJustBinned(toBin ? which : null);
    return { which, toBin: !toBin };
  };
  const move = useAction({ mutationFn: (order: Move) => history.perform(order, send) });
  const canUndo = useObserved(history).undo.length > 0;
  return { history, move, justBinned: canUndo && justBinned, dismiss: () => setJustBinned(null) };
}
