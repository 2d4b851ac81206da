import { useMemo, useState } from "react";
import { useSearchParams } from "react-router";

import { UndoHistory } from "../../ui/undoHistory";
import { type Choice, CHOICES, type Reading } from "./reading";

/** The differences of a reading, the one in view, and what has been chosen for each. */
export function useChoices(reading: Reading) {
  // Those that need a choice come first.
  const { rows, needed } = useMemo(() => {
    const rows = [...reading.pairs, ...reading.ignored].filter(({ agrees }) => !agrees);
    return { rows, needed: reading.pairs.filter(({ agrees }) => !agrees).length };
  }, [reading]);
  // One digit a row, kept in the address so that a reload loses no choice.
  const [search] = useSearchParams();
  const [digits, setDigits] = useState(search.get("choices") ?? "");
  const [position, setPosition] = useState(0);
  const [history] = useState(() => new UndoHistory());

  const isSettled = reading.stage === "settled";
  const choices = useMemo(
    () =>
      new Map(
        rows.flatMap(({ key, choice: recorded }, at) => {
          const choice = isSettled ? recorded : CHOICES[Number(digits[at]) - 1];
          return choice ? [[key, choice] as const] : [];
        }),
      ),
    [rows, digits, isSettled],
  );
  const left = rows.slice(0, needed).filter(({ key }) => !choices.has(key)).length;

  /** Gives the row to go on to. */
  const choose = (at: number, choice: Choice): number => {
    const chosen = [...digits.padEnd(rows.length, "0")];
    chosen[at] = String(CHOICES.indexOf(choice) + 1);
    const showing = (shown: string) => () => {
      setDigits(shown);
      setPosition(at);
    };
    history.record({ undo: showing(digits), redo: showing(chosen.join("")) });
    setDigits(chosen.join(""));
    const open = chosen.slice(0, needed);
    return [open.indexOf("0", at), open.indexOf("0")].find((index) => index >= 0) ?? at;
  };
  const address = digits && !isSettled ? `choices=${digits}` : "";
  return { rows, needed, choices, left, choose, position, setPosition, history, address };
}
