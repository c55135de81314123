export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f5f6f8; --card: #fff; --ink: #18212b; --soft: #586574; --line: #dde2e8; --accent: #0b66b8;
  --good: #14733f; --fair: #8f5a00; --poor: #b3261e;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #0f141a; --card: #181f27; --ink: #e5eaf0; --soft: #9ba8b7; --line: #2d3742; --accent: #6cb4f5;
    --good: #5ed08e; --fair: #edb752; --poor: #f58b84;
  }
}
* { box-sizing: border-box }
body {
  max-width: 62rem; margin: 0 auto; padding: 2rem 1.25rem 3rem; background: var(--page); color: var(--ink);
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere;
}
h1 { margin: .6rem 0 .4rem; font-size: clamp(1.4rem, 4.5vw, 2rem); line-height: 1.2; letter-spacing: -.015em }
h2 { margin: 0 0 .75rem; font-size: 1.1rem }
h3 { margin: 1.25rem 0 .5rem; font-size: 1rem }
h2 + .note { margin-top: -.6rem }
p { margin: .5rem 0 }
ul { margin: 0; padding: 0; list-style: none }
a { color: var(--accent); text-decoration: none }
a:hover { text-decoration: underline }
code { font: .9em ui-monospace, monospace; white-space: nowrap }
small, .note, output, dt, th, figcaption, footer, .idle { color: var(--soft) }
del { color: var(--poor) }
ins { color: var(--good); text-decoration: none }
footer { margin-top: 1.5rem; font-size: .85rem }

.good, .added { --tone: var(--good) }
.fair, .changed { --tone: var(--fair) }
.poor, .removed { --tone: var(--poor) }
.tag {
  padding: .15em .7em; border-radius: 1em; color: var(--tone); font-size: .85rem; font-weight: 600; white-space: nowrap;
  background: color-mix(in srgb, var(--tone) 13%, transparent);
}
header .tag, summary .tag { margin-right: .4rem }
.advice { padding: .4rem .8rem; border-left: 3px solid var(--fair); background: var(--page) }

section, .tiles > div { padding: 1.1rem 1.25rem; border: 1px solid var(--line); border-radius: 10px; background: var(--card) }
section { margin-top: 1rem }
summary { margin-top: 1.25rem; cursor: pointer; font-weight: 600 }
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(8.5rem, 1fr)); gap: .75rem; margin: 1.25rem 0 0 }
.tiles > div { padding-block: .7rem }
.tiles dd { margin: 0; font-size: 1.5rem; font-weight: 650; line-height: 1.3 }
section .tiles { grid-template-columns: repeat(auto-fit, minmax(5rem, 1fr)); margin: 0 0 .5rem }
section .tiles > div { padding: 0; border: 0 }

.curve { display: grid; grid-template-columns: auto minmax(0, 1fr); gap: .4rem .6rem; margin: 1.25rem .75rem 0 0 }
.curve svg { width: 100%; height: 13rem; overflow: visible }
.curve path { fill: none; stroke-linejoin: round; vector-effect: non-scaling-stroke }
.up, .across { display: flex; justify-content: space-between; color: var(--soft); font-size: .8rem; white-space: nowrap }
.up { flex-direction: column-reverse; text-align: right; line-height: 0 }
.across, figcaption { grid-column: 2 }
.across span { display: flex; justify-content: center; width: 0 }
path.rule { stroke: var(--line) }
.curve path.area { fill: var(--accent); opacity: .1 }
path.found { stroke: var(--accent); stroke-width: 2.5 }
path.ideal { stroke: var(--soft); stroke-dasharray: 5 4 }
path.goal { stroke: var(--fair); stroke-dasharray: 5 4 }
figcaption { display: flex; flex-wrap: wrap; gap: 0 1.25rem; font-size: .85rem }
figcaption span::before { content: ''; display: inline-block; width: 1.3em; margin: 0 .4em .3em 0; border-top: 2px dashed }
figcaption .found::before { border-top: 3px solid var(--accent) }
figcaption .goal::before { color: var(--fair) }

.measure { display: grid; grid-template-columns: minmax(0, 1fr) min(22rem, 34vw) 4.2rem; gap: 0 .75rem; align-items: center; padding: .25rem 0 }
.measure b { text-align: right; font-weight: 600; font-variant-numeric: tabular-nums }
.measure small { margin-left: .3rem }
.bar, .bar span { display: block; height: .55rem; border-radius: .3rem; background: var(--page) }
.bar span { background: var(--accent) }
.idle .bar span { background: var(--soft) }
.tree ul ul > li { position: relative; margin-left: .4rem; padding-left: 1rem; border-left: 1px solid var(--soft) }
.tree ul ul > li:last-child { border-color: transparent }
.tree ul ul > li::before {
  content: ''; position: absolute; left: -1px; width: .7rem; height: 1rem; border: solid var(--soft); border-width: 0 0 1px 1px;
}

.scroll { max-height: 28rem; overflow: auto }
table { width: 100%; border-collapse: collapse; font-size: .9rem }
th, td { padding: .4rem 1rem .4rem 0; text-align: left; vertical-align: top; overflow-wrap: break-word }
td { max-width: 34rem; border-top: 1px solid var(--line) }
.sample td bdi { display: block; width: max-content; max-width: min(28rem, 60vw) }
th { position: sticky; top: 0; background: var(--card); font-weight: 600; white-space: nowrap }
.number { text-align: right; font-variant-numeric: tabular-nums }
input {
  width: min(20rem, 70%); margin-right: .5rem; padding: .45rem .7rem; border: 1px solid var(--line); border-radius: 6px;
  background: var(--page); color: inherit; font: inherit;
}
@media (max-width: 36rem) {
  body { padding: 1.25rem .75rem }
  section { padding: .9rem }
  .measure { grid-template-columns: minmax(0, 1fr) 4.2rem }
  .measure > :first-child { grid-column: 1 / -1 }
}
@media print { .scroll { max-height: none } }
`;
