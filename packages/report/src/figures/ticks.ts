/** 1, 2, 5, 10, or only the powers of ten over a wide range. */
export function logTicks([low, high]: number[]): number[] {
  const steps = high / low > 500 ? [1] : high / low > 4 ? [1, 2, 5] : [1, 1.5, 2, 3, 4, 5, 6, 8];
  const ticks: number[] = [];
  for (let power = Math.floor(Math.log10(low)); 10 ** power <= high; power++)
    ticks.push(...steps.map((step) => Number(`${step}e${power}`)));
  return ticks.filter((tick) => tick >= low && tick <= high);
}

/** The first value, such as rank 1, then round ones. */
export function wholeTicks([low, high]: number[]): number[] {
  const step = high - low <= 12 ? 1 : (logTicks([(high - low) / 7, high - low]).at(0) ?? 1);
  const ticks = [low];
  for (let tick = Math.ceil((low + step / 2) / step) * step; tick <= high; tick += step) ticks.push(tick);
  return ticks;
}

/** 0 and the powers of ten on each side of it. */
export function symlogTicks([low, high]: number[]): number[] {
  const powers = [10, 100, 1000, 10_000];
  return [...powers.map((power) => -power).reverse(), 0, ...powers].filter(
    (tick) => tick >= low && tick <= high,
  );
}
