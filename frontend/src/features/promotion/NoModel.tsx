import { BadgeCheck } from "lucide-react";

import { Empty } from "../../ui/States";
import { LibraryModelButton } from "./LibraryModelButton";
import { RetrainButton } from "./RetrainButton";

export function NoModel() {
  const actions = (
    <>
      <LibraryModelButton />
      <RetrainButton />
    </>
  );
  return (
    <Empty icon={BadgeCheck} title="No model is in use" action={actions}>
      A model of the library, such as the starter, needs no labels. For one of your own, label the
      films of three or more welds, train on them, and choose Promote on the run's page.
    </Empty>
  );
}
