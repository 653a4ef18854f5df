// Charts in SVG. They are drawn at the width that they get, so their text keeps its size on a phone.
"use strict";

/** A figure that holds `draw(width)`, drawn again when its width changes. */
function chartFigure(label, height, draw, ...below) {
  const drawing = svg("svg", { role: "img", "aria-label": label, height }, draw(480));
  new ResizeObserver(([{ contentRect }]) => {
    if (contentRect.width > 0) fill(drawing, draw(contentRect.width));
  }).observe(drawing);
  return el("figure", { class: "chart" }, drawing, below);
}

/** An axis over `values`: its range, unless it has one, and about five round ticks. */
function chartAxis({ range, format: show = format.compact, title = "" }, values) {
  let [low, high] = range ?? values.reduce(([a, b], v) => [Math.min(a, v), Math.max(b, v)], [0, 0]);
  if (high <= low) high = low + 1;
  const power = 10 ** Math.floor(Math.log10((high - low) / 5));
  const step = power * [1, 2, 5, 10].find((factor) => (high - low) / (factor * power) <= 5.5);
  if (!range) [low, high] = [Math.floor(low / step) * step, Math.ceil(high / step) * step];
  const ticks = [];
  for (let i = Math.ceil(low / step - 1e-9); i <= high / step + 1e-9; ++i) ticks.push(i * step + 0);
  return { ticks, show, title, fraction: (value) => (value - low) / (high - low) };
}

/**
 * `series` is [{name, points: [[x, y], ...], dashed, dots}]. The axes `x` and `y` are
 * {title, range: [low, high], format}, all optional.
 */
function lineChart(label, series, { x = {}, y = {}, height = 280 } = {}) {
  const points = series.flatMap((line) => line.points);
  const across = chartAxis(x, points.map((point) => point[0]));
  const up = chartAxis(y, points.map((point) => point[1]));
  const [left, top, bottom] = [56, 12, height - 44];
  const colour = (index) => ({ color: `var(--series-${index % 6})` });

  function draw(width) {
    const right = width - 16;
    const toX = (value) => left + across.fraction(value) * (right - left);
    const toY = (value) => bottom - up.fraction(value) * (bottom - top);
    const dot = ([a, b]) =>
      svg("circle", { cx: toX(a), cy: toY(b), r: 3.5 }, svg("title", {}, `${across.show(a)}, ${up.show(b)}`));
    const curve = (line, index) =>
      svg(
        "g",
        { style: colour(index) },
        svg("polyline", {
          class: line.dashed ? "dashed" : null,
          points: line.points.map(([a, b]) => `${toX(a)},${toY(b)}`).join(" "),
        }),
        line.dots && line.points.map(dot),
      );
    return [
      up.ticks.map((tick) => [
        svg("line", { x1: left, x2: right, y1: toY(tick), y2: toY(tick) }),
        svg("text", { x: left - 8, y: toY(tick) + 4, "text-anchor": "end" }, up.show(tick)),
      ]),
      across.ticks.map((tick) =>
        svg("text", { x: toX(tick), y: bottom + 18, "text-anchor": "middle" }, across.show(tick)),
      ),
      svg("text", { x: (left + right) / 2, y: height - 4, "text-anchor": "middle" }, across.title),
      svg("text", { transform: `translate(12 ${(top + bottom) / 2}) rotate(-90)`, "text-anchor": "middle" }, up.title),
      series.map(curve),
    ];
  }

  const key = (line, index) => line.name && el("span", {}, el("i", { style: colour(index) }), userText(line.name));
  return chartFigure(label, height, draw, el("figcaption", { class: "legend" }, series.map(key)));
}

/** `bars` is [{label, value}], with no value below zero. Each bar lies under its label. */
function barChart(label, bars, { format: show = format.number, series = 0 } = {}) {
  const pitch = 36;
  const longest = bars.reduce((most, bar) => Math.max(most, bar.value), 0) || 1;
  const draw = (width) =>
    bars.map((bar, index) =>
      svg(
        "g",
        { transform: `translate(0 ${index * pitch})`, style: { color: `var(--series-${series})` } },
        svg("title", {}, `${bar.label}: ${show(bar.value)}`),
        svg("svg", { width: Math.max(width - 72, 0), height: 20 }, svg("text", { class: "label", y: 14 }, bar.label)),
        svg("text", { x: width, y: 14, "text-anchor": "end" }, show(bar.value)),
        svg("rect", { y: 20, height: 7, rx: 2, width: (width * bar.value) / longest }),
      ),
    );
  return chartFigure(label, bars.length * pitch, draw);
}
