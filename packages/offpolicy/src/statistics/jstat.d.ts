/** The parts of jStat in use here. It ships no types. */
declare module "jstat" {
  const jStat: {
    studentt: { inv(probability: number, degreesOfFreedom: number): number };
    gamma: Record<"cdf" | "pdf", (value: number, shape: number, scale: number) => number>;
  };
  export default jStat;
}
