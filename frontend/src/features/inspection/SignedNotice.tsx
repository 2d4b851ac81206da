import { useSignedWelds } from "../../api/inspections";
import { Notice } from "../../ui/Notice";
import { describeSigned } from "./words";

/** For a form that changes films, if a verdict stands on any of them. */
export function SignedNotice({ films, doing }: { films: { id: number }[]; doing?: string }) {
  const welds = useSignedWelds(films.map(({ id }) => id));
  return welds.length > 0 && <Notice tone="warning">{describeSigned(welds, doing)}</Notice>;
}
