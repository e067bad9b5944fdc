const NORMAL = 1.959963984540054;
const FEW_DEGREES = [12.706204736, 4.30265273, 3.182446305, 2.776445105, 2.570581836];

/**
 * The 97.5% point of Student's t, within 2e-4, from its expansion in `1 / degrees` around the normal's.
 * A library's general quantile function would take several times as long to load as this whole package.
 */
export function studentCritical(degrees: number): number {
  if (degrees <= FEW_DEGREES.length) return FEW_DEGREES[degrees - 1];
  const square = NORMAL ** 2;
  const coefficients = [
    1,
    (square + 1) / 4,
    ((5 * square + 16) * square + 3) / 96,
    (((3 * square + 19) * square + 17) * square - 15) / 384,
    ((((79 * square + 776) * square + 1482) * square - 1920) * square - 945) / 92160,
  ];
  return NORMAL * coefficients.reduceRight((total, coefficient) => total / degrees + coefficient);
}
