import { useObserved } from "../ui/useObserved";
import type { View } from "./view";

/** One channel of each different picture on show: the pane's own, or the first if it shows all. */
export function useShownChannels(view: View) {
  const channels = useObserved(view.shown).map(({ picture, channel }) => {
    const name = picture.patch ? "preview" : picture.name;
    const title = picture.channels === 1 ? "Film" : `${name}, channel ${(channel ?? 0) + 1}`;
    return [title, { title, picture, channel: channel ?? 0 }] as const;
  });
  return [...new Map(channels).values()];
}
