// The table of shaders, a page at a time, and what ties the parts together.

const PAGE = 15;
const view = { columns: [], sortBy: null, descending: true, rows: [], start: 0, chosen: null };

function changeColumn(metric, name, relative) {
  const value = (shader) => {
    const change = changeOf(metric, shader);
    if (!change) return null; // sorts last, whichever way
    return relative ? change / Math.abs(first.values[metric.name][shader]) : change;
  };
  const size = (amount) => (!relative ? count(amount) : isFinite(amount) ? percent(amount, 1) : "from 0");
  return { name, value, text: (amount) => (amount ? signed(amount, size(amount)) : ""), metric };
}

function columnsFor(chosen) {
  const plain = (name, run, metric) => ({ name, value: (shader) => run.values[metric.name][shader], text: count });
  const label = { name: "shader", value: (shader) => data.labels[shader], text: String, style: "name" };
  const state = { name: "note", value: (shader) => data.classes[shader] || null, text: (t) => t ?? "", style: "l hurt" };
  const density = last.packing ? [{ name: "density", value: (s) => densityOf(last, s), text: percent }] : [];
  if (!chosen) return [label, state];
  const others = data.metrics.filter((metric) => metric !== chosen).slice(0, 6);
  if (!isComparison) return [label, state, ...[chosen, ...others].map((m) => plain(m.name, last, m)), ...density];
  return [
    label,
    state,
    changeColumn(chosen, `${chosen.name} %`, true),
    plain("before", first, chosen),
    plain("after", last, chosen),
    ...[chosen, ...others].map((metric) => changeColumn(metric, `\u0394 ${metric.name}`, false)),
    ...density,
  ];
}

function arrange() {
  const wanted = find("#shaders input").value.toLowerCase();
  const keys = everyShader.map(view.sortBy.value);
  const sign = view.descending ? -1 : 1;
  const order = (a, b) => (a == null) - (b == null) || sign * ((a > b) - (a < b));
  view.rows = everyShader
    .filter((shader) => `${data.labels[shader]} ${data.classes[shader]}`.toLowerCase().includes(wanted))
    .sort((a, b) => order(keys[a], keys[b]));
  turnTo(0);
}

function headerCell(column) {
  const onclick = () => {
    view.descending = column === view.sortBy ? !view.descending : !column.style;
    view.sortBy = column;
    arrange();
  };
  const cell = make("th", { className: column.style ? "l" : "" }, make("button", { onclick }, column.name));
  if (column === view.sortBy) cell.ariaSort = view.descending ? "descending" : "ascending";
  return cell;
}

function shaderRow(shader) {
  const cells = view.columns.map((column) => {
    const value = column.value(shader);
    return make("td", { className: column.style ?? (column.metric ? judge(column.metric, value) : "") }, column.text(value));
  });
  const onkeydown = (event) => event.key === "Enter" && chooseShader(shader);
  const className = shader === view.chosen ? "chosen" : "";
  return make("tr", { className, tabIndex: 0, onkeydown, onclick: () => chooseShader(shader) }, ...cells);
}

function turnTo(start) {
  const shown = view.rows.slice(start, start + PAGE);
  view.start = start;
  find("#shaders thead").replaceChildren(make("tr", {}, ...view.columns.map(headerCell)));
  find("#shaders tbody").replaceChildren(...shown.map(shaderRow));
  find("#shaders span").textContent = shown.length
    ? `${start + 1}\u2013${start + shown.length} of ${count(view.rows.length)}`
    : "none";
  find("#back").disabled = start === 0;
  find("#forward").disabled = start + PAGE >= view.rows.length;
}

async function chooseShader(shader, scroll = true) {
  view.chosen = shader;
  turnTo(view.start);
  await drawBundles(shader);
  if (scroll) find("#bundles").scrollIntoView({ block: "nearest", behavior: "smooth" });
}

function chooseMetric(metric) {
  view.columns = columnsFor(metric);
  view.sortBy = view.columns[metric ? 2 : 0];
  // The worst first, or the best if none is hurt.
  view.descending = !(isComparison && metric) || metric.hurt > 0 !== metric.higher;
  drawTotals(metric, chooseMetric);
  if (metric) drawScatter(metric, chooseShader);
  else find("#scatter").hidden = true;
  arrange();
}

find("#shaders input").oninput = arrange;
find("#back").onclick = () => turnTo(view.start - PAGE);
find("#forward").onclick = () => turnTo(view.start + PAGE);
drawPacking();
chooseMetric(data.metrics.find((metric) => metric.name === "groups") ?? data.metrics[0]);
const firstDrawn = view.rows.find((shader) => data.grids[last.code[shader]]);
if (firstDrawn != null) chooseShader(firstDrawn, false);
