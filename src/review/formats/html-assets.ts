/** The style sheet of the review page. */
export const STYLE = `
:root { color-scheme: light; font: 15px/1.45 system-ui, sans-serif; color: #1f2328; background: #fff; }
body { max-width: 1680px; margin: 0 auto; padding: 0 16px 48px; overflow-wrap: anywhere; }
[hidden] { display: none !important; }
header { display: flex; flex-wrap: wrap; gap: 0 16px; align-items: center; }
h1 { font-size: 1.5rem; }
h2 { margin-top: 32px; border-bottom: 1px solid #d1d9e0; }
h3 { margin: 24px 0 8px; }
code, td, .name { font: 13px/1.5 ui-monospace, Menlo, 'DejaVu Sans Mono', monospace; }
code { padding: 2px 6px; border-radius: 4px; background: #eff2f5; user-select: all; }
.added, .go { --ink: #116329; --tint: #dafbe1; }
.changed, .accepted, .look { --ink: #7d4e00; --tint: #fff1b8; }
.orphaned { --ink: #6639ba; --tint: #f0e2ff; }
.removed, .stop { --ink: #a40e26; --tint: #ffe2e0; }
.destructive { --ink: #fff; --tint: #cf222e; }
#verdict, .badge, #filter label { padding: 2px 10px; border-radius: 12px; color: var(--ink); background: var(--tint); }
#verdict { padding: 4px 14px; font-weight: 600; }
.badge { font-size: 12px; white-space: nowrap; }
#filter { position: sticky; top: 0; display: flex; flex-wrap: wrap; gap: 8px; align-items: center; padding: 8px 0;
  border-bottom: 1px solid #d1d9e0; background: #fff; }
#search { flex: 0 1 340px; padding: 6px 10px; border: 1px solid #818b98; border-radius: 6px; font: inherit; }
.summary, .origin, .legend, #count, th { color: #59636e; }
.origin, .legend, th { font-size: 13px; }
.risk { margin: 8px 0; padding: 10px 14px; border-left: 4px solid var(--ink, #cf222e); background: var(--tint, #fff5f4); }
.attention { margin: 8px 0; padding: 8px 14px; border-left: 4px solid #bf8700; background: #fffbea; }
.names { font-size: 14px; }
.change .names { margin-left: 15px; }
.risk p, .attention p, .change p { margin: 4px 0; }
.change { padding: 6px 12px; border: 1px solid #d1d9e0; margin-top: -1px; }
div.change { padding-left: 27px; }
summary { cursor: pointer; }
.change p { margin-left: 15px; font-size: 14px; }
table { width: calc(100% - 15px); margin: 6px 0 6px 15px; border-collapse: collapse; table-layout: fixed; }
th, td { padding: 3px 8px; text-align: left; vertical-align: top; white-space: pre-wrap; border-bottom: 1px solid #eff2f5; }
.before:not(:empty) { background: #fff0ee; }
.after:not(:empty) { background: #ebfcef; }
.graph { overflow-x: auto; border: 1px solid #d1d9e0; }
.graph svg { display: block; min-width: min(100%, 200px); max-width: max(100%, 1200px); height: auto; }
.node { cursor: pointer; }
.node rect { fill: var(--tint, #f6f8fa); stroke: var(--ink, #afb8c1); }
.node text { fill: var(--ink, #59636e); }
.node:is(.added, .changed, .orphaned, .removed) rect { stroke-width: 2; }
.edge path { opacity: 0.55; }
`;

/** The filter of the review page. Without it, the page shows everything. */
export const SCRIPT = `
const search = document.getElementById('search');
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const changes = all('.change').map((element) => ({
  element,
  words: (element.textContent + ' ' + element.dataset.package).toLowerCase(),
}));
function filter() {
  const wanted = search.value.toLowerCase().split(/\\s+/);
  const actions = all('#filter input:checked').map((box) => box.value);
  for (const { element, words } of changes) {
    element.hidden = !actions.includes(element.dataset.action) || !wanted.every((word) => words.includes(word));
  }
  for (const section of all('.listing')) section.hidden = !section.querySelector('.change:not([hidden])');
  const shown = changes.filter(({ element }) => !element.hidden).length;
  document.getElementById('count').value = shown < changes.length ? shown + ' of ' + changes.length + ' shown' : '';
}
if (search) {
  document.getElementById('filter').addEventListener('input', filter);
  for (const node of all('.node')) {
    node.addEventListener('click', () => {
      search.value = search.value === node.dataset.id ? '' : node.dataset.id;
      filter();
      (node.closest('article').querySelector('.listing:not([hidden])') ?? node).scrollIntoView({ block: 'center' });
    });
  }
}
`;
