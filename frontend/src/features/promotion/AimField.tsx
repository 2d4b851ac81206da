import { useState } from "react";

import { usePromoted, usePromotionPlan } from "../../api/promotions";
import { Field } from "../../ui/Field";
import type { FormValues } from "../../ui/Form";
import { Notice } from "../../ui/Notice";
import { Figures } from "./Figures";

const USUAL_RATE = 0.9;

export function rateIn(value: FormValues): number {
  return Number(value("percent")) / 100;
}

/** Asks for a detection rate, and shows what it would mean on the run's validation films. */
export function RateField({ runId }: { runId: number }) {
  const usualRate = usePromoted()?.detection_rate ?? USUAL_RATE;
  const [percent, setPercent] = useState(String(Math.round(100 * usualRate)));
  const plan = usePromotionPlan(runId, Number(percent) / 100);
  return (
    <>
      <Field
        label="Detection rate, %"
        hint="The threshold is the highest at which it finds this share of the validation defects."
      >
        <input
          name="percent"
          type="number"
          min={1}
          max={100}
          required
          value={percent}
          onChange={({ target }) => setPercent(target.value)}
        />
      </Field>
      {plan.error ? (
        <Notice tone="warning">{plan.error.message}</Notice>
      ) : (
        plan.data && <Figures plan={plan.data} />
      )}
    </>
  );
}
