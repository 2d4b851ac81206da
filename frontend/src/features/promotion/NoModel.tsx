import { BadgeCheck } from "lucide-react";

import { Empty } from "../../ui/States";
import { RetrainButton } from "./RetrainButton";

export function NoModel() {
  return (
    <Empty icon={BadgeCheck} title="No model is in use" action={<RetrainButton />}>
      Label the films of three or more welds, train on them, and choose Promote on the run's page. A
      first model trains in seconds.
    </Empty>
  );
}
