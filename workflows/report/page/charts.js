// The totals, the scatter plot and the bar charts.

function drawTotals(chosen, onChoice) {
  const cards = data.metrics.map((metric) => {
    const [before, after] = metric.totals;
    const card = make("button", { className: "card", onclick: () => onChoice(metric) }, metric.name);
    card.setAttribute("aria-pressed", metric === chosen);
    if (!isComparison) {
      card.append(make("b", {}, count(before)));
      return card;
    }
    const change = after - before;
    const size = before ? percent(change / Math.abs(before), 2) : count(change);
    card.append(
      make("b", { className: judge(metric, change) }, change ? signed(change, size) : "="),
      make("small", {}, `${count(before)} \u2192 ${count(after)}`),
      make("small", { className: "note" }, `${count(metric.helped)} helped, ${count(metric.hurt)} hurt`),
    );
    return card;
  });
  find("#totals").replaceChildren(...cards);
}

const PLOT = { left: 100, right: 840, top: 20, bottom: 480 };

function logScale(values, from, to) {
  const most = values.reduce((a, b) => Math.max(a, b), 1);
  const place = (value) => from + ((to - from) * Math.log1p(Math.max(value, 0))) / Math.log1p(most);
  const ticks = [0];
  for (let tick = 1; tick <= most; tick *= most > 1e6 ? 1000 : 10) ticks.push(tick);
  return { place, ticks };
}

function drawAxes(pen, x, y, xName, yName) {
  Object.assign(pen, { font: "22px system-ui, sans-serif", fillStyle: "#5d6675", textAlign: "center" });
  for (const tick of x.ticks) pen.fillText(x.label(tick), x.place(tick), PLOT.bottom + 30);
  pen.fillText(xName, (PLOT.left + PLOT.right) / 2, PLOT.bottom + 66, 700);
  pen.save();
  pen.rotate(-Math.PI / 2);
  pen.fillText(yName, -(PLOT.top + PLOT.bottom) / 2, 20, 440);
  pen.restore();
  pen.textAlign = "right";
  for (const tick of y.ticks) pen.fillText(y.label(tick), PLOT.left - 10, y.place(tick) + 7);
  pen.fillStyle = "#dfe3ea";
  for (const tick of x.ticks) pen.fillRect(x.place(tick), PLOT.top, 2, PLOT.bottom - PLOT.top);
  for (const tick of y.ticks) pen.fillRect(PLOT.left, y.place(tick), PLOT.right - PLOT.left, 2);
}

// Before against after; for a single run, the metric against packing density.
function drawScatter(metric, onChoice) {
  const canvas = find("#scatter canvas");
  const pen = canvas.getContext("2d");
  const xs = first.values[metric.name];
  const ys = isComparison ? last.values[metric.name] : everyShader.map((s) => densityOf(last, s));
  const shaders = countedShaders.filter((shader) => xs[shader] != null && ys[shader] != null);
  const values = shaders.flatMap((shader) => [xs[shader], ys[shader]]);
  const x = { ...logScale(values, PLOT.left, PLOT.right), label: count };
  const y = isComparison
    ? { ...logScale(values, PLOT.bottom, PLOT.top), label: count }
    : { place: (v) => PLOT.bottom + v * (PLOT.top - PLOT.bottom), ticks: [0, 0.5, 1], label: percent };
  const title = isComparison ? `${metric.name}, before and after` : `Density against ${metric.name}`;
  find("#scatter figcaption").textContent = canvas.ariaLabel = title;
  find("#scatter").hidden = !shaders.length;
  pen.reset();
  drawAxes(pen, x, y, isComparison ? first.name : metric.name, isComparison ? last.name : "density");
  if (isComparison) {
    pen.strokeStyle = "#5d6675";
    pen.stroke(new Path2D(`M${PLOT.left} ${PLOT.bottom}L${PLOT.right} ${PLOT.top}`));
  }
  const points = shaders.map((shader) => ({ shader, x: x.place(xs[shader]), y: y.place(ys[shader]) }));
  const colours = { "": isComparison ? "#a4adbb90" : "#2f6fd080", helped: "#14784aa0", hurt: "#c4361fa0" };
  const size = points.length > 2000 ? 6 : 10;
  for (const [verdict, colour] of Object.entries(colours)) {
    pen.fillStyle = colour;
    for (const point of points) {
      if (judge(metric, changeOf(metric, point.shader)) !== verdict) continue;
      pen.fillRect(point.x - size / 2, point.y - size / 2, size, size);
    }
  }
  const hint = "Point at a shader for its name; click for its bundles.";
  find("#scatter p").textContent = hint;
  canvas.onmousemove = (event) => {
    const shader = nearest(points, event);
    const place = () => (isComparison ? `\u2192 ${count(ys[shader])}` : `at ${percent(ys[shader])}`);
    find("#scatter p").textContent = shader == null ? hint : `${data.labels[shader]}: ${count(xs[shader])} ${place()}`;
  };
  canvas.onclick = (event) => nearest(points, event) != null && onChoice(nearest(points, event));
}

function nearest(points, event) {
  const zoom = event.target.width / event.target.clientWidth;
  let best = null;
  let least = 20;
  for (const point of points) {
    const distance = Math.hypot(point.x - event.offsetX * zoom, point.y - event.offsetY * zoom);
    if (distance < least) [best, least] = [point.shader, distance];
  }
  return best;
}

// `measure` gives a run's height for each label.
function drawBars(figure, labels, measure, format, top = 0) {
  const runs = data.runs.filter((run) => run.packing);
  figure.hidden = !runs.length;
  const series = runs.map((run) => ({ run, style: run === last ? "after" : "before", heights: measure(run) }));
  const most = Math.max(top, ...series.flatMap((each) => each.heights)) || 1;
  const columns = labels.map((label, at) => {
    const bars = series.map(({ style, heights }) => {
      const figure = make("em", {}, heights[at] ? format(heights[at]) : "");
      return make("i", { className: style, style: `height:${percent(heights[at] / most, 1)}` }, figure);
    });
    return make("div", {}, ...bars, make("span", {}, label));
  });
  const key = series.flatMap(({ run, style }) => [
    make("i", { className: style }),
    `${run.name} (${percent(run.packing.slots / run.packing.groups / run.packing.width, 1)} full)`,
  ]);
  figure.append(make("div", { className: "bars" }, ...columns), make("p", { className: "key note" }, ...key));
}

function drawPacking() {
  const tenths = [2, 3, 4, 5, 6, 7, 8, 9, 10]; // no group is empty, so none is under a fifth full
  const histogram = (run) => {
    const bins = tenths.map(() => 0);
    for (const shader of countedShaders) {
      const density = densityOf(run, shader);
      if (density) bins[Math.max(Math.floor(density * 10 + 1e-9) - 2, 0)] += 1;
    }
    return bins;
  };
  drawBars(find("#density"), tenths.map((tenth) => percent(tenth / 10)), histogram, String);
  const slots = [...new Set(data.runs.flatMap((run) => Object.keys(run.packing?.slot_use ?? {})))];
  drawBars(find("#slots"), slots, (run) => slots.map((slot) => run.packing.slot_use[slot] ?? 0), percent, 1);
}

