// Replaces the still picture in `root` by controls, an SVG picture and a readout.
function explore(root, { controls, panels, marks, states, colors }) {
  function make(tag, attributes = {}, ...children) {
    const space = /^(div|span|b|label|input|select|option)$/.test(tag) ? "1999/xhtml" : "2000/svg";
    const element = document.createElementNS(`http://www.w3.org/${space}`, tag);
    for (const name in attributes) element.setAttribute(name, attributes[name]);
    element.append(...children);
    return element;
  }
  const part = (name, ...children) => make("div", { class: `explorable-${name}` }, ...children);
  const words = (text, x, y, look) => make("text", { x, y, fill: "currentColor", "text-anchor": "middle", "dominant-baseline": "central", ...look }, text);

  // A mark, given its points in pixels. A missing point is null, and breaks a line.
  function shape({ kind, color, size, alpha, dashed, hollow, text }, points, em) {
    size *= Math.max(em / 15, 0.85);
    const look = { fill: color, opacity: alpha }, present = points.filter(Boolean);
    const stroke = (width) => ({ ...look, fill: "none", stroke: color, "stroke-width": width, "stroke-linejoin": "round" });
    if (kind === "text") return make("g", look, ...present.map((at) => words(text, ...at, { fill: color, "font-size": size })));
    if (kind === "points") return make("g", {}, ...present.map(([cx, cy]) => make("circle", { cx, cy, r: size / 2, ...(hollow ? stroke(em / 9) : look) })));
    const d = points.map((at, i) => (at ? (points[i - 1] ? "L" : "M") + at : "")).join("");
    return make("path", kind === "line" ? { d, ...stroke(size), "stroke-dasharray": dashed ? `${3 * size} ${2 * size}` : "none" } : { d, ...look });
  }

  // The finest round values of which `room` or fewer lie on the axis, and their labels.
  function ticks({ lim, log, at }, room) {
    const [low, high] = [Math.min(...lim), Math.max(...lim)];
    const steps = (from, to, step) => Array.from({ length: (to - from) / step + 3 }, (_, i) => (Math.floor(from / step) + i) * step);
    const decades = (step) => steps(Math.log10(low), Math.log10(high), step).map((power) => 10 ** power);
    const unit = 10 ** Math.floor(Math.log10(high - low) - 1);
    const choices = log && high > 8 * low
      ? [decades(1).flatMap((v) => [v, 2 * v, 5 * v]), ...[1, 2, 3, 5, 10, 20, 50, 200].map(decades)]
      : [1, 2, 5, 10, 20, 50].map((step) => steps(low, high, step * unit));
    const inside = (values) => values.map((v) => +v.toPrecision(12)).filter((v) => low <= v && v <= high);
    const values = at ? inside(at) : choices.map(inside).find((found) => found.length <= Math.max(room, 4));
    const notation = values.some((v) => Math.abs(v) >= 1e7 || (v && Math.abs(v) < 1e-4)) ? "scientific" : "standard";
    const { format } = new Intl.NumberFormat("en", { notation, maximumSignificantDigits: 12, useGrouping: high >= 1e4 });
    const power = (_, digits) => "×10" + digits.replace(/./g, (digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[digit] ?? "⁻");
    return values.map((v) => [v, v ? format(v).replace(/E(.*)/, power).replace(/^(-?)1×/, "$1").replace("-", "−") : "0"]);
  }

  function flat({ axes: [x, y] }, width, height, em) {
    const scale = ({ lim, log }, from, to) => {
      const f = log ? (v) => Math.log(Math.max(v, 1e-300)) : Number;
      return (v) => from + ((to - from) * (f(v) - f(lim[0]))) / (f(lim[1]) - f(lim[0]));
    };
    const rows = ticks(y, Math.min(height / em / 2, 8));
    const left = em * (0.6 + 0.58 * Math.max(2, ...rows.map(([, label]) => label.length)));
    const [right, top, bottom] = [width - em, em / 2, height - 1.3 * em];
    const [px, py] = [scale(x, left, right), scale(y, bottom, top)];
    const rule = (d, stroke = colors.grid) => make("path", { d, stroke, fill: "none" });
    const box = [left, top, Math.max(right - left, 0), Math.max(bottom - top, 0)];
    return {
      place: (a, b) => [px(a), py(b)],
      frame: (shapes) => [
        ...rows.flatMap(([v, label]) => [rule(`M${left},${py(v)}H${right}`), words(label, left - 0.3 * em, py(v), { "text-anchor": "end" })]),
        ...ticks(x, Math.min(width / em / 3.3, 9)).flatMap(([v, label]) => [rule(`M${px(v)},${top}V${bottom}`), words(label, px(v), bottom + 0.8 * em)]),
        rule(`M${left},${top}V${bottom}H${right}`, colors.axis),
        make("svg", { x: left, y: top, width: box[2], height: box[3], viewBox: box.join(" ") }, ...shapes),
      ],
    };
  }

  // Without perspective, and at a scale that holds the panel from every side.
  function solid({ axes, eye }, width, height, em) {
    const [up, around] = [eye[0], eye[1] + Number(turn.value)].map((degrees) => (degrees * Math.PI) / 180);
    const spans = axes.map(({ lim }) => lim[1] - lim[0]), across = Math.hypot(spans[0], spans[1]);
    const scale = Math.min(width / across, height / (spans[2] * Math.cos(up) + across * Math.abs(Math.sin(up))));
    function place(...point) {
      const [x, y, z] = point.map((v, i) => scale * (v - axes[i].lim[0] - spans[i] / 2));
      const depth = x * Math.cos(around) + y * Math.sin(around);
      return [width / 2 + y * Math.cos(around) - x * Math.sin(around), height / 2 + depth * Math.sin(up) - z * Math.cos(up)];
    }
    const along = (i, share) => place(...axes.map(({ lim }, j) => lim[0] + (i === j) * share * spans[j]));
    const edges = axes.flatMap(({ label }, i) => label ? [make("path", { d: `M${along(i, 0)}L${along(i, 1)}`, stroke: colors.axis }), words(label, ...along(i, 0.8))] : []);
    return { place, frame: (shapes) => [...edges, ...shapes] };
  }

  const labelled = (state) => [...new Map(state.marks.map((i) => [marks[i].label, marks[i]])).values()].filter((mark) => mark.label);
  const keys = (state, em) => labelled(state).map((mark) => {
    const points = { line: [[0, 0.5], [1.5, 0.5]], polygon: [[0, 0.1], [1.5, 0.1], [1.5, 0.9], [0, 0.9]] }[mark.kind] ?? [[0.75, 0.5]];
    return make("span", {}, make("svg", {}, shape({ ...mark, size: Math.min(mark.size, 11) }, points.map((at) => at.map((v) => v * em)), em)), mark.label);
  });

  function draw() {
    controls.forEach(({ options, menu }, i) => {
      if (!menu) inputs[i].ariaValueText = inputs[i].parentNode.querySelector("b").textContent = options[inputs[i].value];
    });
    const state = states[controls.reduce((n, { options }, i) => n * options.length + Number(inputs[i].value), 0)];
    const em = parseFloat(getComputedStyle(plot).fontSize) || 15;
    if (readout.textContent !== state.readout) readout.textContent = state.readout;
    legend.replaceChildren(...keys(state, em));
    panels.forEach((panel, i) => {
      const { place, frame } = (panel.axes[2] ? solid : flat)(panel, pictures[i].clientWidth, pictures[i].clientHeight, em);
      const points = ({ coords }) => coords[0].map((_, j) => coords.map((row) => row[j])).map((at) => (at.includes(null) ? null : place(...at)));
      pictures[i].replaceChildren(...frame(state.marks.map((j) => marks[j]).filter((mark) => mark.panel === i).map((mark) => shape(mark, points(mark), em))));
    });
  }

  // A finger moves a slider only once it has tapped or gone sideways: it may be scrolling.
  function slider(attributes) {
    const input = make("input", { type: "range", ...attributes });
    let touch;
    function accept() {
      input.value = touch?.wanted ?? input.value;
      touch = null;
      draw();
    }
    return Object.assign(input, {
      onpointerdown: ({ pointerType, x, y }) => void (touch = pointerType === "touch" ? { x, y, value: input.value } : null),
      onpointermove: ({ x, y }) => void (touch && Math.abs(x - touch.x) > 6 + Math.abs(y - touch.y) && accept()),
      onpointerup: accept,
      onpointercancel: () => void (touch = null),
      oninput: () => void (touch ? ([touch.wanted, input.value] = [input.value, touch.value]) : draw()),
    });
  }

  const inputs = controls.map(({ options, menu, start }) => menu
    ? Object.assign(make("select", {}, ...options.map((option, value) => make("option", { value }, option))), { value: start, oninput: draw })
    : slider({ max: options.length - 1, value: start }));
  const labelFor = (input, label, letters) => make("label", { style: `--letters: ${label.length + letters + 2}` }, make("span", {}, `${label} `, make("b", { "aria-hidden": true })), input);
  const labels = controls.map(({ label, options }, i) => labelFor(inputs[i], label, Math.max(...options.map((option) => option.length))));
  const turn = slider({ class: "explorable-turn", min: -180, max: 180, step: 2, value: 0 });
  const pictures = panels.map(() => make("svg"));
  const frames = panels.map(({ title, axes: [x, y, z], eye }, i) => {
    if (!z) return part("panel", make("b", {}, title), part("y", y.label), pictures[i], part("x", x.label));
    labels.push(labelFor(turn, "Rotate the view", 0));
    pictures[i].classList.add("solid");
    pictures[i].onpointerdown = ({ pointerId, x, y }) => {
      const [around, up] = [Number(turn.value), eye[0]];
      pictures[i].setPointerCapture(pointerId);
      pictures[i].onlostpointercapture = () => (pictures[i].onpointermove = null);
      pictures[i].onpointermove = (to) => {
        if (to.pointerType !== "touch") eye[0] = Math.max(-90, Math.min(90, up + (to.y - y) / 2));
        else if (Math.abs(to.x - x) <= Math.abs(to.y - y)) return;
        turn.value = ((around + (x - to.x) / 2 + 3780) % 360) - 180;
        draw();
      };
    };
    return part("panel", make("b", {}, title), pictures[i]);
  });
  // The longest legend and readout lie hidden under the current ones, so nothing jumps.
  const longest = (text) => states.reduce((a, b) => (text(b).length > text(a).length ? b : a));
  const [legend, readout] = [make("div"), make("div", { role: "status" })];
  const plot = part("plot", part("legend", legend, make("div", {}, ...keys(longest((s) => labelled(s).map((mark) => mark.label).join()), 15))), part("panels", ...frames));
  Object.assign(plot, { role: "img", ariaLabel: root.querySelector("img").alt });
  root.replaceChildren(part("controls", ...labels), plot, part("readout", readout, make("div", {}, longest((s) => s.readout).readout)));
  root.classList.add("ready");
  draw();
  new ResizeObserver(draw).observe(plot);
}
