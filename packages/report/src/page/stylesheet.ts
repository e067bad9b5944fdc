/** System fonts only, since a page loads nothing. It stays light in every theme, as its figures and its print do. */
export const STYLESHEET = `
:root { color-scheme: only light; --ink: #1b2430; --muted: #525c69; --rule: #d9dee5; --accent: #0b4a82; --wash: #f1f6fb; }
* { box-sizing: border-box; }
html { font: 100%/1.55 system-ui, "Segoe UI", Helvetica, Arial, sans-serif; text-size-adjust: 100%; }
body { max-width: 54rem; margin: 0 auto; padding: 2.5rem 1.5rem 4rem; color: var(--ink); background: #fff; overflow-wrap: anywhere; }
h1, h2, h3, p, dl, dd, ul, figure { margin: 0; }
h1, h2, h3 { line-height: 1.25; break-after: avoid; }
a { color: var(--accent); }
code { font: 0.92em ui-monospace, Menlo, Consolas, monospace; }
.flag { display: inline-block; }
section > * + *, .fold > * + * { margin-top: 1rem; }
li + li { margin-top: 0.4rem; }
ul { padding-left: 1.2rem; }

header { margin-bottom: 1.5rem; }
h1 { font-size: 1.25rem; }
.brand, .standing { font-size: 0.78rem; font-weight: 700; letter-spacing: 0.09em; text-transform: uppercase; color: var(--accent); }
.subject { color: var(--muted); }
.section { margin-top: 2.5rem; padding-bottom: 0.4rem; border-bottom: 1px solid var(--rule); font-size: 1.15rem; }

.finding { padding: 1.5rem 1.75rem; border-left: 5px solid var(--accent); background: var(--wash); break-inside: avoid; }
.finding.refusal { --accent: #8a4b00; --wash: #fdf6ea; }
.finding.forced { --accent: #a01c1c; --wash: #fdf0ef; }
.headline { text-wrap: balance; margin-top: 0.3rem; font: 700 1.75rem/1.2 Charter, Georgia, "Times New Roman", serif; }
.highlights { display: grid; grid-template-columns: repeat(auto-fit, minmax(11rem, 1fr)); gap: 1rem 1.5rem; padding-top: 1rem; border-top: 1px solid var(--rule); font-size: 0.85rem; color: var(--muted); }
.highlights .value { font-size: 1.8rem; font-weight: 700; line-height: 1.2; color: var(--ink); }

.facts { display: grid; grid-template-columns: 9rem minmax(0, 1fr); gap: 0.4rem 1.25rem; }
.facts dt { grid-column: 1; color: var(--muted); }
.facts dd { grid-column: 2; }
.checks div { display: grid; grid-template-columns: 12.5rem minmax(0, 1fr); gap: 0.3rem 1.25rem; margin-top: 0.8rem; break-inside: avoid; }
.checks dt { display: flex; justify-content: space-between; align-items: baseline; gap: 0.6rem; font-weight: 700; }
.outcome { width: 6.2rem; padding: 0.05rem 0.6rem; border: 1px solid; border-radius: 1rem; font-size: 0.8rem; white-space: nowrap; text-align: center; color: var(--muted); }
.passed { color: #00614f; background: #e9f6f2; }
.caution, .corrected { color: #8a4b00; background: #fdf6ea; }
.failed { color: #a01c1c; background: #fdf0ef; }

.table {
  overflow-x: auto;
  /* A shadow at the edge, which the white cover hides unless there is more to scroll to. */
  background: linear-gradient(#fff, #fff) right / 1.5rem 100% no-repeat local, linear-gradient(to left, #0003, #0000) right / 0.8rem 100% no-repeat;
}
table { width: 100%; border-collapse: collapse; font-size: 0.9rem; font-variant-numeric: tabular-nums; overflow-wrap: normal; }
th, td { padding: 0.35rem 0 0.35rem 1rem; border-bottom: 1px solid #e9ecf0; text-align: right; font-weight: 400; }
td, .whole { white-space: nowrap; }
tbody th { overflow-wrap: anywhere; }
tr { break-inside: avoid; }
tr > :first-child { padding-left: 0; text-align: left; }
thead tr > * { border-bottom-color: var(--muted); vertical-align: bottom; font-weight: 700; }
summary { color: var(--accent); cursor: pointer; }
.fold { padding: 0.5rem 0; border-bottom: 1px solid #e9ecf0; }
.fold bdi { font-weight: 700; }
.fold summary span { color: var(--ink); }

figure { display: grid; grid-template-columns: minmax(0, 30rem) minmax(0, 1fr); gap: 0.5rem 1.5rem; align-items: center; break-inside: avoid; }
section > figure, section > figure + * { margin-top: 1.5rem; }
figure svg { display: block; width: 100%; height: auto; border: 1px solid var(--rule); }
figcaption { font-size: 0.92rem; color: var(--muted); }
.save { display: inline-block; padding: 0.4rem 0; }
footer { font-size: 0.88rem; }
footer .facts { margin-top: 0.4rem; }
footer .section { margin-bottom: 1rem; }

@media screen and (max-width: 44rem) {
  body { padding: 1.25rem 0.9rem 3rem; }
  .finding { padding: 1rem; }
  .headline { font-size: 1.4rem; }
  .facts, .checks div, figure { display: block; }
  .facts dt { margin-top: 0.6rem; }
  .checks dt { justify-content: start; margin-bottom: 0.2rem; }
  figure svg { max-width: 30rem; margin-bottom: 0.5rem; }
  table { font-size: 0.78rem; }
  thead tr > * { font-weight: 400; color: var(--muted); }
  th, td { padding-left: 0.5rem; white-space: normal; }
}
@page { margin: 16mm; }
@media print {
  html { font-size: 10pt; print-color-adjust: exact; }
  body { max-width: none; padding: 0; }
  figure { grid-template-columns: 26rem minmax(0, 1fr); }
  .section { margin-top: 1.6rem; }
  .table { overflow: visible; background: none; }
  .save, details:not(.fold) > summary { display: none; }
  details:not(.fold)::details-content { content-visibility: visible; }
  footer, section:has(ul), section > .table { break-inside: avoid; }
}
`;
