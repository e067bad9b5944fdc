import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { doublyRobust, ips, policyValue } from "../src";
import { answered } from "./fixtures";

const percent = (min: number, max: number) => fc.integer({ min, max }).map((value) => value / 100);

describe("exact expectations over every log of two rows", () => {
  const three = (values: fc.Arbitrary<number>) => fc.array(values, { minLength: 3, maxLength: 3 });
  const policy = three(percent(5, 100)).map((odds) =>
    odds.map((each) => each / (odds[0] + odds[1] + odds[2])),
  );
  const rates = three(percent(0, 100));
  const trueValue = (propensities: number[], relevance: number[]) => policyValue({ propensities, relevance });

  function expectation(
    logging: number[],
    relevance: number[],
    estimate: (actions: number[], rewards: number[]) => { estimate: number },
  ) {
    const outcomes = [0, 1, 2].flatMap((action) =>
      [0, 1].map((reward) => ({
        action,
        reward,
        chance: logging[action] * (reward ? relevance[action] : 1 - relevance[action]),
      })),
    );
    return outcomes
      .flatMap((one) =>
        outcomes.map(
          (other) =>
            one.chance *
            other.chance *
            estimate([one.action, other.action], [one.reward, other.reward]).estimate,
        ),
      )
      .reduce((sum, each) => sum + each);
  }
  const pick = (values: number[], actions: number[]) => actions.map((action) => values[action]);

  it("IPS is unbiased", () => {
    fc.assert(
      fc.property(policy, policy, rates, (logging, target, relevance) => {
        const mean = expectation(logging, relevance, (actions, rewards) =>
          answered(
            ips({
              rewards,
              loggingPropensities: pick(logging, actions),
              targetPropensities: pick(target, actions),
            }),
          ),
        );
        expect(mean).toBeCloseTo(trueValue(target, relevance), 10);
      }),
      { numRuns: 30 },
    );
  });

  it("doubly robust is unbiased when either part is right", () => {
    fc.assert(
      fc.property(
        policy,
        policy,
        policy,
        rates,
        rates,
        fc.boolean(),
        (logging, target, wrongPolicy, relevance, wrongModel, modelIsRight) => {
          const [assumed, model] = modelIsRight ? [wrongPolicy, relevance] : [logging, wrongModel];
          const mean = expectation(logging, relevance, (actions, rewards) =>
            answered(
              doublyRobust({
                rewards,
                loggingPropensities: pick(assumed, actions),
                targetPropensities: pick(target, actions),
                predictions: pick(model, actions),
                targetValues: actions.map(() => trueValue(target, model)),
              }),
            ),
          );
          expect(mean).toBeCloseTo(trueValue(target, relevance), 10);
        },
      ),
      { numRuns: 40 },
    );
  });
});
