import { useSyncExternalStore } from "react";
import type { Observable } from "./observable";

export function useObserved<Value>(observable: Observable<Value>): Value {
  return useSyncExternalStore(observable.subscribe, observable.get);
}
