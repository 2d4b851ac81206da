import { CircleAlert } from "lucide-react";
import { useRouteError } from "react-router";

import { Button } from "../ui/Button";
import { Empty } from "../ui/States";

/** Stands in for a page that threw, or whose code could not be fetched after an upgrade. */
export function Crash() {
  const error = useRouteError();
  return (
    <Empty
      icon={CircleAlert}
      title="This page stopped working"
      action={<Button onClick={() => window.location.reload()}>Reload</Button>}
    >
      {String(error)}
    </Empty>
  );
}
