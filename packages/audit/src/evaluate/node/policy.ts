import { DigestError } from "@feedaudit/contract";
import { PolicyComparison, PolicyEvaluator, RewardModel, type RewardModelRows } from "@feedaudit/offpolicy";
import type { AlsoRead, Batch, Counts, LogHandle, Needs, PassOptions } from "@feedaudit/read";
import { type LogReport, reportGroups } from "../../log-report";
import type { EvaluationResult, ModelUsed } from "../result";
import type { EvaluateOptions } from "./options";
import { checkPolicyColumns, namesOf, targetColumns, valuesOf } from "./target-columns";

/** Other policies' values, from logged propensities. Fitting a reward model takes a pass of its own. */
export async function evaluatePolicy(
  log: LogHandle,
  options: EvaluateOptions,
): Promise<LogReport<EvaluationResult>> {
  const { target, cap, reward } = options;
  const fits = options.rewardModel === true || options.context !== undefined;
  if (log.kind === "counts" && !fits) return policyFromCounts(await log.counts(), options);
  const alsoRead = targetColumns(options, log.columnNames);
  checkPolicyColumns(alsoRead, options);
  const names = namesOf(alsoRead, "targetPropensity");
  // A uniform policy chooses among items, not among pairs of query and item.
  const pass: PassOptions = { queryInItem: false, alsoRead };
  const columns: Needs = {
    feed: "optional",
    reader: "optional",
    propensity: "required",
    [reward ? "reward" : await earnedRole(log, pass)]: "required",
    ...((target || fits) && { item: "required" }),
    ...(fits && { rank: "optional" }),
  };
  const models = fits ? await fitModels(log, columns, pass) : undefined;
  const modelled = fits || options.prediction !== undefined;
  const folded = await log.fold(
    {
      columns,
      takesCounts: true,
      start: (key) => ({
        evaluator: target
          ? new PolicyEvaluator({ target, cap, modelled })
          : new PolicyComparison({ names, cap, modelled }),
        model: models?.get(key),
        items: 0,
      }),
      add: (state, batch) => {
        const { feedOffsets, readers, counts, items, clicks, rewards = clicks, propensities = [] } = batch;
        const { predictions, targetValues } = state.model?.predict(modelRows(batch, alsoRead)) ?? {
          predictions: valuesOf(alsoRead, "prediction", batch)[0],
          targetValues: valuesOf(alsoRead, "targetValue", batch),
        };
        const rows = {
          feedOffsets,
          readers,
          counts,
          rewards,
          loggingPropensities: propensities,
          predictions,
        };
        if (state.evaluator instanceof PolicyComparison) {
          const targets = valuesOf(alsoRead, "targetPropensity", batch).map((targetPropensities, index) => ({
            targetPropensities,
            targetValues: targetValues[index],
          }));
          state.evaluator.add({ ...rows, targets });
          return;
        }
        state.evaluator.add({ ...rows, targetValues: targetValues[0] });
        // Items are numbered from 0 without gaps.
        for (let row = 0; row < items.length; row++)
          if (items[row] >= state.items) state.items = items[row] + 1;
      },
    },
    { ...pass, sameItems: fits },
  );
  return reportGroups(folded, ({ state: { evaluator, model, items } }): EvaluationResult => {
    const fitted: ModelUsed = model?.usesItems ? "fitted" : "fitted-without-items";
    const used = modelled ? { rewardModel: model ? fitted : ("given" as const) } : {};
    const result = evaluator instanceof PolicyComparison ? evaluator.finish() : evaluator.finish({ items });
    if (result.status === "refused") return { ...result, names: target ? [target] : names };
    if (!("targets" in result)) return { name: target, ...result, ...used };
    const targets = result.targets.map((each) => (each.status === "ok" ? { ...each, ...used } : each));
    return targets.length === 1 ? targets[0] : { ...result, targets };
  });
}

async function fitModels(
  log: LogHandle,
  columns: Needs,
  pass: PassOptions,
): Promise<Map<string | null, RewardModel>> {
  const { groups } = await log.fold(
    {
      columns,
      takesCounts: true,
      start: () => new RewardModel(),
      add: (model, batch) => void model.add(modelRows(batch, pass.alsoRead ?? [])),
    },
    pass,
  );
  return new Map(groups.map(({ key, state }) => [key, state]));
}

function modelRows(batch: Batch, columns: readonly AlsoRead[]): RewardModelRows {
  const { items, ranks, counts, clicks, rewards = clicks } = batch;
  // Two contexts that share a hash are pooled, which costs the model a little precision and adds no bias.
  const contexts = Int32Array.from(ranks);
  for (const labels of valuesOf(columns, "context", batch)) {
    for (let row = 0; row < contexts.length; row++)
      contexts[row] = Math.imul(contexts[row], 0x9e3779b1) ^ labels[row];
  }
  const targets = valuesOf(columns, "targetPropensity", batch).map((targetPropensities) => ({
    targetPropensities,
  }));
  return { rewards, counts, items, contexts, targets };
}

/** What a row earned, where no option says: its click, or else the reward that a bandit's table has in its place. */
async function earnedRole(log: LogHandle, pass: PassOptions): Promise<"click" | "reward"> {
  if ((await log.findColumns({ click: "optional" }, pass)).click) return "click";
  return (await log.findColumns({ reward: "optional" }, pass)).reward ? "reward" : "click";
}

function policyFromCounts(
  stored: Counts,
  { files, target, cap }: EvaluateOptions,
): LogReport<EvaluationResult> {
  return reportGroups(stored, ({ tally, propensityCells }) => {
    if (!propensityCells)
      throw new DigestError(`${files[0]} holds counts without propensities. Evaluate the log itself.`);
    const { propensities, ...counts } = propensityCells;
    const result = new PolicyEvaluator({ target, cap })
      .addClickCells({ ...counts, loggingPropensities: propensities })
      .finish({ items: tally.totals.items });
    return result.status === "ok" ? { name: target, ...result } : result;
  });
}
