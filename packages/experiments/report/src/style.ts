import { BLUE, FAINT, GREEN, GREY, INK, MUTED, ORANGE, VERMILION } from "./palette.ts";

export const STYLE = `
:root { color-scheme: light; --line: ${FAINT}; --wash: #f5f7f9; --mono: ui-monospace, Menlo, Consolas, "Liberation Mono", monospace }
* { box-sizing: border-box }
[hidden] { display: none !important }
body { max-width: 892px; margin: 0 auto; padding: 28px 16px 40px; background: #fff; color: ${INK};
  font: 16px/1.5 Helvetica, Arial, "Liberation Sans", sans-serif; overflow-wrap: anywhere; -webkit-text-size-adjust: 100% }
h2 { margin: 48px 0 16px; padding-top: 16px; border-top: 2px solid ${INK}; font-size: 22px }
h3 { margin: 20px 0 8px; font-size: 16px }
a { color: ${BLUE} }
code, pre, textarea, input[type=text] { font: 13px/1.55 var(--mono) }
pre { margin: 0; padding: 10px 12px; border-radius: 6px; background: var(--wash); white-space: pre-wrap; max-height: 26em; overflow: auto }
footer { margin-top: 56px; padding-top: 12px; border-top: 1px solid var(--line) }
footer, .aside, .kind { color: ${MUTED}; font-size: 14px }
nav { display: flex; flex-wrap: wrap; gap: 4px 20px; margin-top: 20px; font-size: 14px }

.kind { margin: 0 0 14px }
.question { margin: 0 0 10px; font-size: 19px; color: ${MUTED} }
.answer { margin: 0 0 10px; font: 400 27px/1.3 Georgia, "Liberation Serif", serif }
.name { display: inline-block; font-style: italic }
.answer.higher strong { color: ${BLUE} }
.answer.lower strong { color: #b04a00 }
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(150px, 1fr)); gap: 10px; margin: 0 0 12px }
.tiles > div { display: grid; grid-row: span 2; grid-template-rows: subgrid; row-gap: 0; padding: 10px 14px; border-radius: 6px; background: var(--wash) }
.tiles dt { font-size: 14px }
.tiles dd { margin: 0; font-size: 26px; font-weight: 700; line-height: 1.3 }
.tiles p { margin: 6px 0 0; font-size: 13.5px; font-weight: 400; line-height: 1.4 }
.next { margin: 12px 0; padding: 10px 14px; border-left: 4px solid ${BLUE}; background: #eaf4fa }
.next.withheld { border-color: ${GREY}; background: var(--wash) }
.next p, .verdict p { margin: 0 }
.next ul { margin: 0; padding-left: 18px; font-size: 15px }
.next li { margin-top: 4px }
.next pre { margin-top: 8px; background: #fff; white-space: pre }
.link { padding: 2px 0; border: 0; background: none; color: ${BLUE}; font: inherit; font-size: 14px; text-decoration: underline; cursor: pointer }
small { display: block; color: ${MUTED}; font-size: 12.5px; font-weight: 400 }
.notices { margin: 12px 0; padding: 8px 14px; border-left: 4px solid ${ORANGE}; background: #fdf6e7; list-style: none; font-size: 15px }
.notices li + li { margin-top: 6px }

figure { position: relative; margin: 8px -12px 20px }
figure svg { display: block; width: 100%; height: auto }
figure .narrow { display: none }
.live [class^=seed-] { cursor: pointer }
.faded { opacity: 0.15 }
.picked { font-weight: 700; stroke-width: 2.6px }
.save { display: block; margin: -6px 12px 0 auto; padding: 2px 0; border: 0; background: none; color: ${MUTED}; font: inherit; font-size: 12.5px; text-decoration: underline; cursor: pointer }

@media (min-width: 681px) { .save { position: absolute; right: 0; bottom: -8px } }

.scroll { overflow-x: auto; margin: 8px 0 16px }
table { width: 100%; border-collapse: collapse; font-size: 14px; line-height: 1.35; overflow-wrap: break-word }
th { color: ${MUTED}; font-size: 12.5px; vertical-align: bottom; border-bottom: 1px solid ${GREY} }
td { vertical-align: top; border-bottom: 1px solid var(--line) }
th, td { padding: 7px 0 7px 16px; text-align: left }
th:first-child, td:first-child { padding-left: 0 }
td:first-child { min-width: 12em; overflow-wrap: anywhere }
.number { text-align: right; font-variant-numeric: tabular-nums }
td.number { white-space: nowrap }
.empty { color: ${MUTED} }
details { margin: 8px 0 }
summary { cursor: pointer; font-size: 15px }
label { display: block; color: ${MUTED}; font-size: 14px }
select, textarea, input[type=text] { max-width: 100%; padding: 6px 8px; border: 1px solid ${GREY}; border-radius: 6px; background: #fff; color: ${INK} }
select { font: inherit; font-size: 15px; text-overflow: ellipsis }
.choice { display: none }
.live .choice { display: flex; align-items: center; gap: 10px; margin-bottom: 12px; white-space: nowrap }
.choice select { min-width: 0 }
.examples { display: flex; flex-wrap: wrap; column-gap: 20px }
.examples .choice { max-width: 100% }
.label { margin: 8px 0 2px; color: ${MUTED}; font-size: 14px }
.card pre:last-child { margin-bottom: 8px }

.card { margin: 0 0 14px; padding: 0 16px 8px; border: 1px solid var(--line); border-radius: 8px }
.facts { display: grid; grid-template-columns: 11.5em minmax(0, 1fr); gap: 6px 12px; margin: 0 0 12px; font-size: 15px }
.facts dt { color: ${MUTED} }
.facts dd { margin: 0 }
.chip { display: inline-block; margin-bottom: 3px; padding: 0 6px; border-radius: 4px; background: var(--wash) }
.badge { padding: 2px 9px; border-radius: 12px; background: var(--line); font-size: 13px; font-weight: 700; white-space: nowrap }
.badge.helps, .badge.meets-criteria { background: ${BLUE}; color: #fff }
.badge.inconclusive { background: #fbe5b3 }
.badge.out-of-reach { background: #f9d9c2 }

.fields { display: grid; grid-template-columns: auto minmax(0, 1fr); gap: 10px 12px; margin-top: 12px }
.fields label > :is(select, textarea, input[type=text]) { display: block; width: 100%; min-height: 34px }
.fields .whole { grid-column: 1 / -1 }
.switches { display: flex; flex-wrap: wrap; gap: 4px 20px }
textarea { resize: vertical }
.verdict { display: block; margin: 14px 0; padding: 8px 14px; border-left: 4px solid ${GREY}; background: var(--wash) }
.verdict.solved { border-color: ${GREEN}; background: #e6f6f1 }
.verdict.failed { border-color: ${VERMILION}; background: #fcefe6 }
mark { padding: 1px 2px; border-radius: 3px; background: #b04a00; color: #fff }
.excerpt { display: block; margin: 6px 0 }
.verdict p code { padding: 1px 4px; border-radius: 3px; background: #fff }
.own { margin-top: 24px; border-top: 1px solid var(--line) }
.unread { color: ${MUTED} }

.tree { max-height: 40em; overflow: auto; padding: 2px; font: 12.5px/1.4 var(--mono); overflow-wrap: normal }
.tree ol { margin: 0; padding: 0; list-style: none }
.tree li { position: relative; display: flex; align-items: flex-start; padding: 4px 0 }
.tree li > ol { position: relative; margin: -4px 0 -4px 12px }
.tree li li { padding-left: 14px }
.tree li > ol::before, .tree li li::before, .tree li li::after { content: ""; position: absolute; border: 0 solid ${GREY} }
.tree li > ol::before { top: 19px; left: -12px; width: 12px; border-top-width: 1.5px }
.tree li li::before { top: 19px; left: 0; width: 14px; border-top-width: 1.5px }
.tree li li::after { top: 0; bottom: 0; left: 0; border-left-width: 1.5px }
.tree li li:first-child::after { top: 19px }
.tree li li:last-child::after { bottom: calc(100% - 20px) }
.node { flex: none; width: 148px; padding: 5px 7px; border: 1.5px solid ${GREY}; border-radius: 6px; background: #fff; overflow-wrap: anywhere }
.node > b, .node > span, .node > em { display: block }
.clause { display: inline-block }
.node i { float: right; color: ${MUTED}; font-style: normal }
.node em { font: 700 12px/1.5 Helvetica, Arial, "Liberation Sans", sans-serif }
.node.abandoned { border-style: dashed; background: var(--wash); color: ${MUTED} }
.node.taken { border-color: ${BLUE} }
.node.goal { border-color: ${GREEN}; background: #e6f6f1 }
.node.fault { border: 2px solid ${VERMILION}; background: #fcefe6; color: ${INK} }
.node.fault em { color: #b04a00 }

@media screen and (max-width: 680px) {
  body { padding-top: 20px }
  h2 { margin-top: 36px; font-size: 20px }
  .question { font-size: 17px }
  .answer { font-size: 21px }
  .tiles { grid-template-columns: repeat(2, minmax(0, 1fr)) }
  figure .wide { display: none }
  figure .narrow { display: block; max-width: 460px }
  thead { display: none }
  table, tbody, tr { display: block }
  tr { padding: 8px 0; border-bottom: 1px solid var(--line) }
  td, td.number { display: flex; justify-content: space-between; gap: 12px; padding: 2px 0; border: 0; text-align: right; white-space: normal; overflow-wrap: anywhere }
  td::before { content: attr(data-head); flex: none; max-width: 50%; color: ${MUTED}; text-align: left }
  td.number small { display: inline-block; min-width: 7em }
  td:first-child { text-align: left; font-weight: 700 }
  td:first-child::before, td.empty { display: none }
  .facts, .fields { grid-template-columns: minmax(0, 1fr) }
  .facts { gap: 0 }
  .facts dd { margin-bottom: 8px }
  .tree li { display: block }
  .tree li > ol { margin: 4px 0 -4px 10px }
  .tree li > ol::before { display: none }
  .tree li li:first-child::after { top: -4px }
  .node { width: auto; min-width: 160px }
}

@media print {
  nav, .save, .link, .live .choice { display: none }
  .panel[hidden] { display: block !important }
  figure, tr, .card { break-inside: avoid }
}
`;
