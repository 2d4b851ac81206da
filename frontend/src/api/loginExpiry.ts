let isExpired = false;
const listeners = new Set<() => void>();

/** Whether the server has answered 401 since the last sign-in; fits `useSyncExternalStore`. */
export const loginExpiry = {
  get: (): boolean => isExpired,
  set: (value: boolean): void => {
    if (value === isExpired) return;
    isExpired = value;
    listeners.forEach((listener) => listener());
  },
  subscribe: (listener: () => void): (() => void) => {
    listeners.add(listener);
    return () => listeners.delete(listener);
  },
};
