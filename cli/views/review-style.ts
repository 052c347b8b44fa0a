/** The review page's own look, and that of the diff library's markup. Long lines wrap, so a phone never scrolls sideways. */
export const PAGE_STYLE = `
:root { --text: #1f2328; --quiet: #59636e; --page: #fff; --panel: #f6f8fa; --line: #d1d9e0; --link: #0860ca;
  --good: #116329; --bad: #b31d28; --ask: #7d4e00; --asking: #fff8c5;
  --add: #dafbe1; --add-word: #a3e9b4; --remove: #ffebe9; --remove-word: #ffc1c0; --hunk: #ddf4ff; }
@media (prefers-color-scheme: dark) {
  :root { --text: #e6edf3; --quiet: #9ba5b0; --page: #0d1117; --panel: #161b22; --line: #3d444d; --link: #58a6ff;
    --good: #56d364; --bad: #ff7b72; --ask: #e3b341; --asking: #2b230f;
    --add: #12261e; --add-word: #1d572d; --remove: #2d1517; --remove-word: #792e2d; --hunk: #121d2f; }
}
* { box-sizing: border-box; }
body { max-width: 64rem; margin: 0 auto; padding: 1rem; color: var(--text); background: var(--page);
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: .5rem 0 0; font-size: 1.5rem; }
h2 { margin: 1.25rem 0 .5rem; font-size: 1.1rem; }
h3 { margin: 1rem 0 .25rem; color: var(--quiet); font-size: .8rem; text-transform: uppercase; letter-spacing: .04em; }
a { color: var(--link); }
.quiet, dt, small { color: var(--quiet); }
ul { margin: 0; padding: 0; list-style: none; }
.overview li { padding: .4rem 0; border-top: 1px solid var(--line); }
.badge { padding: 0 .5em; border: 1px solid; border-radius: 1em; font-size: .8rem; font-weight: 600; white-space: nowrap; }
.good, .added { color: var(--good); }
.bad, .removed { color: var(--bad); }
.ask { color: var(--ask); }
article { margin-top: 2.5rem; border-top: 2px solid var(--line); }
dl { display: grid; grid-template-columns: max-content minmax(0, 1fr); gap: .15rem 1rem; margin: .75rem 0; }
dd { margin: 0; }
pre { margin: 0; padding: .6rem .75rem; border-radius: 6px; background: var(--panel); white-space: pre-wrap; }
pre.prose { font: inherit; }
pre.question { border-left: 4px solid var(--ask); background: var(--asking); }
code, pre.log, summary, .d2h-diff-table { font: 12.5px/1.5 ui-monospace, Menlo, Consolas, monospace; }
.commands { display: flex; flex-wrap: wrap; gap: .5rem; margin: .75rem 0; }
.commands code { display: block; padding: .35rem .6rem; border: 1px solid var(--line); border-radius: 6px;
  background: var(--panel); cursor: copy; -webkit-user-select: all; user-select: all; }
details { margin: .5rem 0; border: 1px solid var(--line); border-radius: 6px; overflow: hidden; }
details > p { margin: .75rem; }
summary { padding: .4rem .75rem; background: var(--panel); cursor: pointer; }
small { font-size: inherit; white-space: nowrap; }
.d2h-file-header { display: none; }
.d2h-diff-table { width: 100%; border-collapse: collapse; table-layout: fixed; }
.d2h-diff-table td { padding: 0 .4em; vertical-align: top; }
.d2h-code-linenumber { width: 6.5em; color: var(--quiet); text-align: right; user-select: none; }
.line-num1, .line-num2 { float: left; width: 50%; min-height: 1px; white-space: nowrap; }
.d2h-code-line { display: flex; }
.d2h-code-line-prefix { flex: none; width: 1.25em; user-select: none; }
.d2h-code-line-ctn { min-width: 0; white-space: pre-wrap; tab-size: 4; }
.d2h-info { color: var(--quiet); background: var(--hunk); }
.d2h-ins { background: var(--add); }
.d2h-del { background: var(--remove); }
ins, del { border-radius: 2px; text-decoration: none; }
ins { background: var(--add-word); }
del { background: var(--remove-word); }
@media (max-width: 40rem) {
  body { padding: .6rem; }
  .d2h-code-linenumber { width: 3.4em; }
  .line-num1 { display: none; }
  .line-num2 { width: 100%; }
}
`;
