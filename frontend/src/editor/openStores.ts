import { queryOptions } from "@tanstack/react-query";

import { loginExpiry } from "../api/loginExpiry";
import { useSession, useUser } from "../api/session";
import { Observable } from "../viewer/observable";
import { DraftShelf } from "./drafts";
import { labelServer, loadLabels } from "./labelServer";
import { isStuck, LabelStore } from "./labelStore";

/** Stores outlive their pages, so that saving carries on after the user has gone to the next film. */
const stores = new Map<number, LabelStore>();

/** Films with edits that cannot be saved for the moment. */
export const stuckFilmIds = new Observable<readonly number[]>([]);

/** Whose drafts this tab writes and recovers. Two installations may take turns at one address. */
export function useDraftOwner(): string {
  return `${useSession().data?.installation}.${useUser().id}`;
}

/** A film's label store. Fetching it again takes in what other people have saved. */
export function labelStoreQuery(owner: string, filmId: number) {
  return queryOptions({
    queryKey: ["label stores", filmId],
    queryFn: async () => {
      const open = stores.get(filmId);
      void open?.refresh();
      return open ?? openStore(owner, filmId);
    },
    structuralSharing: false,
  });
}

async function openStore(owner: string, filmId: number): Promise<LabelStore> {
  const latest = await loadLabels(filmId);
  const store =
    stores.get(filmId) ??
    new LabelStore(latest, labelServer(filmId), new DraftShelf(localStorage, owner, filmId));
  stores.set(filmId, store);
  store.state.subscribe(listStuckFilms);
  return store;
}

function listStuckFilms(): void {
  const ids = [...stores].filter(([, store]) => isStuck(store.state.get())).map(([id]) => id);
  if (ids.join() !== stuckFilmIds.get().join()) stuckFilmIds.set(ids);
}

function saveAll(): void {
  for (const store of stores.values()) if (store.state.get().kind !== "saved") void store.sync();
}

window.addEventListener("pagehide", () => stores.forEach((store) => store.flush()));
window.addEventListener("online", saveAll);
loginExpiry.subscribe(() => loginExpiry.get() || saveAll());

// Leaving is safe whenever there is a draft, so this asks only if the browser had no room for one.
window.addEventListener("beforeunload", (event) => {
  if ([...stores.values()].some((store) => !store.isDraftKept.get())) event.preventDefault();
});
