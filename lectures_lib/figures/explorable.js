// Replaces the still picture in `root` by controls, an SVG picture and a readout.
function explore(root, { controls, panels, marks, states, colors }) {
  const maker = (space) => (tag, attributes = {}, ...children) => {
    const element = document.createElementNS(`http://www.w3.org/${space}`, tag);
    for (const name in attributes) element.setAttribute(name, attributes[name]);
    element.append(...children);
    return element;
  };
  const [html, svg] = ["1999/xhtml", "2000/svg"].map(maker);
  const part = (name, ...children) => html("div", { class: `explorable-${name}` }, ...children);
  const words = (text, x, y, look) => svg("text", { x, y, ...look }, text);
  const rule = (d, stroke = colors.grid) => svg("path", { d, stroke, fill: "none" });
  const letters = (labels) => Math.max(0, ...labels.map((label) => label.length));
  let em = 15;

  // A mark, given its points in pixels. A missing point is null, and breaks a line.
  function shape({ kind, color, size, alpha: opacity, dashed, hollow, text }, points) {
    size *= em / 15;
    const filled = { fill: color, opacity };
    const stroked = (width) => ({ fill: "none", opacity, stroke: color, "stroke-width": width });
    const each = (draw) => svg("g", {}, ...points.filter(Boolean).map(draw));
    const dot = hollow ? stroked(em / 9) : filled;
    if (kind === "text") return each((at) => words(text, ...at, { ...filled, "font-size": Math.max(size, 11) }));
    if (kind === "points") return each(([cx, cy]) => svg("circle", { cx, cy, r: size / 2, ...dot }));
    const d = points.map((at, i) => (at ? (points[i - 1] ? "L" : "M") + at : "")).join("");
    const dashes = dashed && { "stroke-dasharray": [3 * size, 2 * size] };
    return svg("path", kind === "line" ? { d, ...stroked(size), ...dashes } : { d, ...filled });
  }

  // The finest round values on an axis whose labels, each `size(labels)` ems, fit in `room`.
  function ticks({ lim, log, at }, room, size) {
    const [low, high] = [Math.min(...lim), Math.max(...lim)];
    const steps = (from, to, step) =>
      Array.from({ length: (to - from) / step + 3 }, (_, i) => (Math.floor(from / step) + i) * step);
    const decades = (step) => steps(Math.log10(low), Math.log10(high), step).map((power) => 10 ** power);
    const unit = 10 ** Math.floor(Math.log10(high - low) - 1);
    const round = log && high > 8 * low
      ? [decades(1).flatMap((v) => [v, 2 * v, 5 * v]), ...[1, 2, 3, 5, 10, 50].map(decades)]
      : [1, 2, 5, 10, 20, 50].map((step) => steps(low, high, step * unit));
    const choices = (at ? [at] : round).map((all) => {
      const values = all.map((v) => +v.toPrecision(12)).filter((v) => low <= v && v <= high);
      const extreme = values.some((v) => v && Math.abs(Math.log10(Math.abs(v)) - 1) > 5.5);
      return { values, labels: values.map((v) => written(v, extreme, high >= 1e4)) };
    });
    const fits = ({ labels }) => labels.length <= Math.min(9, room / em / size(labels));
    return choices.find((choice, i) => fits(choice) || !(choices[i + 1]?.values.length > 1)); // keep two
  }

  function written(value, extreme, useGrouping) {
    const notation = extreme && value ? "scientific" : "standard";
    const raised = (_, power) => "×10" + power.replace(/./g, (digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[digit] ?? "⁻");
    const text = value.toLocaleString("en", { notation, useGrouping, maximumSignificantDigits: 12 });
    return text.replace(/E(.*)/, raised).replace(/^(-?)1×/, "$1").replace("-", "−");
  }

  // A view of a panel says where a point goes, and frames the shapes with its axes.
  function flat({ axes: [x, y] }, width, height) {
    const scale = ({ lim, log }, from, to) => {
      const f = log ? (v) => Math.log(Math.max(v, 1e-300)) : Number;
      return (v) => from + ((to - from) * (f(v) - f(lim[0]))) / (f(lim[1]) - f(lim[0]));
    };
    const ems = (labels) => 0.6 + 0.58 * letters(labels);
    const rows = ticks(y, height, () => 2);
    const left = em * Math.max(ems(rows.labels), 1.8);
    const columns = ticks(x, width - left, (labels) => 0.8 + ems(labels));
    const [right, top, bottom] = [width - (em * ems(columns.labels)) / 2, em / 2, height - 1.5 * em];
    const [px, py] = [scale(x, left, right), scale(y, bottom, top)];
    const box = { x: left, y: top, width: Math.abs(right - left), height: Math.abs(bottom - top) };
    const frame = (shapes) => [
      ...rows.values.map((v) => rule(`M${left},${py(v)}H${right}`)),
      ...columns.values.map((v) => rule(`M${px(v)},${top}V${bottom}`)),
      ...rows.values.map((v, i) => words(rows.labels[i], left - em / 3, py(v), { "text-anchor": "end" })),
      ...columns.values.map((v, i) => words(columns.labels[i], px(v), bottom + em)),
      rule(`M${left},${top}V${bottom}H${right}`, colors.axis),
      svg("svg", { ...box, viewBox: Object.values(box) }, ...shapes), // which clips them
    ];
    return { place: (a, b) => [px(a), py(b)], frame };
  }

  // Without perspective, and at a scale that holds the panel from every side.
  function solid({ axes, eye }, width, height) {
    const { sin, cos, PI } = Math;
    const [up, around] = [eye[0], eye[1] + Number(turn.value)].map((degrees) => (degrees * PI) / 180);
    const spans = axes.map(({ lim }) => lim[1] - lim[0]);
    const across = Math.hypot(spans[0], spans[1]);
    const scale = Math.min(width / across, height / (spans[2] * cos(up) + across * Math.abs(sin(up))));
    function place(...point) {
      const [x, y, z] = point.map((v, i) => scale * (v - axes[i].lim[0] - spans[i] / 2));
      const depth = x * cos(around) + y * sin(around);
      return [width / 2 + y * cos(around) - x * sin(around), height / 2 + depth * sin(up) - z * cos(up)];
    }
    const along = (i, share) => place(...axes.map(({ lim }, j) => lim[0] + (i === j) * share * spans[j]));
    const edges = axes.flatMap(({ label }, i) =>
      label ? [rule(`M${along(i, 0)}L${along(i, 1)}`, colors.axis), words(label, ...along(i, 0.8))] : []);
    return { place, frame: (shapes) => [...edges, ...shapes] };
  }

  function keys(state) {
    const samples = { line: [[0, 7], [22, 7]], polygon: [[0, 1], [22, 1], [22, 14], [0, 14]] };
    const named = new Map(state.marks.map((i) => [marks[i].label, marks[i]]).filter(([label]) => label));
    return [...named].map(([label, mark]) => {
      const points = (samples[mark.kind] ?? [[11, 7]]).map((at) => at.map((v) => (v * em) / 15));
      return html("span", {}, svg("svg", {}, shape({ ...mark, size: Math.min(mark.size, 11) }, points)), label);
    });
  }

  function draw() {
    let number = 0;
    controls.forEach(({ options, menu }, i) => {
      const input = inputs[i];
      number = number * options.length + Number(input.value);
      if (!menu) input.ariaValueText = input.parentNode.querySelector("b").textContent = options[input.value];
    });
    const state = states[number];
    em = parseFloat(getComputedStyle(plot).fontSize) || em;
    if (readout.textContent !== state.readout) readout.textContent = state.readout;
    legend.replaceChildren(...keys(state));
    pictures.forEach((picture, i) => {
      const { place, frame } = (panels[i].axes[2] ? solid : flat)(panels[i], picture.clientWidth, picture.clientHeight);
      const points = (coords) => coords.map((at) => (at.includes(null) ? null : place(...at)));
      const shown = state.marks.map((j) => marks[j]).filter((mark) => mark.panel === i);
      picture.replaceChildren(...frame(shown.map((mark) => shape(mark, points(mark.coords)))));
    });
  }

  // A finger may be scrolling, so it counts only once it has tapped or gone sideways.
  const sideways = (from, to) => Math.abs(to.x - from.x) > 6 + Math.abs(to.y - from.y);

  function slider(attributes) {
    const input = html("input", { type: "range", ...attributes });
    let touch;
    input.onpointerdown = ({ pointerType, x, y }) => {
      touch = pointerType === "touch" ? { x, y, value: input.value } : null;
    };
    input.oninput = () => {
      if (touch) [touch.wanted, input.value] = [input.value, touch.value];
      else draw();
    };
    input.onpointerup = () => {
      [input.value, touch] = [touch?.wanted ?? input.value, null];
      draw();
    };
    input.onpointermove = (to) => void (touch && sideways(touch, to) && input.onpointerup());
    input.onpointercancel = () => (touch = null);
    return input;
  }

  function rotatable(picture, eye) {
    picture.classList.add("solid");
    picture.onlostpointercapture = () => (picture.onpointermove = null);
    picture.onpointerdown = (from) => {
      const [around, up] = [Number(turn.value), eye[0]];
      picture.setPointerCapture(from.pointerId);
      picture.onpointermove = (to) => {
        if (to.pointerType !== "touch") eye[0] = Math.max(-90, Math.min(90, up + (to.y - from.y) / 2));
        else if (!sideways(from, to)) return;
        turn.value = ((around + (from.x - to.x) / 2 + 3780) % 360) - 180;
        draw();
      };
    };
  }

  function labelled(input, label, options = []) {
    input.dataset.lmSuppressShortcuts = ""; // or JupyterLab takes the arrow keys
    const name = html("span", {}, `${label} `, html("b", { "aria-hidden": true }));
    return html("label", { style: `--letters: ${label.length + letters(options) + 2}` }, name, input);
  }

  const inputs = controls.map(({ options, menu, start: value }) => {
    if (!menu) return slider({ max: options.length - 1, value });
    const select = html("select", {}, ...options.map((option, i) => html("option", { value: i }, option)));
    return Object.assign(select, { value, oninput: draw });
  });
  const turn = slider({ min: -180, max: 180, step: 2, value: 0 });
  const labels = controls.map(({ label, options }, i) => labelled(inputs[i], label, options));
  const pictures = panels.map(() => svg("svg"));
  const frames = panels.map(({ title, axes: [x, y, z], eye }, i) => {
    if (z) labels.push(labelled(turn, "Rotate the view"));
    if (z) rotatable(pictures[i], eye);
    return part("panel", html("b", {}, title), pictures[i], ...(z ? [] : [part("x", x.label), part("y", y.label)]));
  });
  // The longest legend and readout lie hidden under the current ones, so that nothing jumps.
  const longest = (content) => states.map((state) => html("div", {}, ...content(state)))
    .reduce((a, b) => (b.textContent.length > a.textContent.length ? b : a));
  const [legend, readout] = [html("div"), html("div", { role: "status" })];
  const plot = part("plot", part("legend", legend, longest(keys)), part("panels", ...frames));
  Object.assign(plot, { role: "img", ariaLabel: root.querySelector("img").alt });
  root.replaceChildren(part("controls", ...labels), plot, part("readout", readout, longest((state) => [state.readout])));
  root.classList.add("ready");
  draw();
  pictures.forEach((picture) => new ResizeObserver(draw).observe(picture.parentNode));
}
