/** Too little evidence. The message says what was seen and what data would answer. */
export interface Refusal<Reason extends string = string> {
  status: "refused";
  reason: Reason;
  message: string;
}

/** Something an answer rests on that the log cannot check. */
export interface Assumption {
  code: string;
  message: string;
}

/** A two-sided confidence interval; `level` is its nominal coverage. */
export interface Interval {
  low: number;
  high: number;
  level: number;
}
