// The pictures that depend on the view: solution, reference, error, flow and collocation points.

const diverging = ["#2166ac", "#67a9cf", "#d1e5f0", "#f7f7f7", "#fddbc7", "#ef8a62", "#b2182b"]
  .map((shade, k, all) => [k / (all.length - 1), shade]);

const titled = (name, { where }) => (where.length ? `${name} at ${where.join(", ")}` : name);

const ends = ({ ticks }) => [ticks[0], ticks.at(-1)];

// Width over height. Two axes of space keep their proportions, unless that would leave a sliver.
function trueAspect({ across, up }) {
  const [x, y] = [coordinates[across], coordinates[up]];
  const length = ({ ticks }) => ticks.at(-1) - ticks[0];
  const aspect = length(x) / length(y);
  return x.is_space && y.is_space && aspect > 0.2 && aspect < 6 ? aspect : null;
}

// A plot that has a row to itself is only as wide as its plane, plus what stands beside that.
function fitWidth(plot, view, beside) {
  plot.style.maxWidth = `${(plot.clientHeight - 90) * (trueAspect(view) ?? 1.6) + beside}px`;
}

// One that shares a row is only as high.
function fitHeight(plot, view) {
  const aspect = view.up === null ? null : trueAspect(view);
  plot.style.maxHeight = aspect ? `${Math.max(190, (plot.clientWidth - 144) / aspect + 90)}px` : "";
}

function planeLayout(view) {
  const [x, y] = [coordinates[view.across], coordinates[view.up]];
  const frame = { showgrid: false, mirror: true, constrain: "domain" };
  return {
    xaxis: axis(x.name, { ...frame, range: ends(x) }),
    yaxis: axis(y.name, { ...frame, range: ends(y), scaleanchor: trueAspect(view) ? "x" : false }),
  };
}

function drawMap(plot, name, part, view, colorscale, [cmin, cmax], overlays = []) {
  const { x, y, z, values } = part;
  const trace = z
    ? { type: "heatmap", x, y, z, coloraxis: "coloraxis", hoverongaps: false, hoverinfo: "x+y+z",
        // Smoothing would spread values into the gaps.
        zsmooth: z.some((row) => row.some(Number.isNaN)) ? false : "best" }
    : { mode: "markers", x, y, marker: { color: values, coloraxis: "coloraxis", size: 7 },
        hovertemplate: "%{x}, %{y}: %{marker.color}<extra></extra>" };
  const tickformat = Math.max(-cmin, cmax) < 0.01 ? "~e" : "";
  const colorbar = {
    thickness: 12, outlinewidth: 0, xpad: 6, ypad: 0, exponentformat: "e", tickformat,
  };
  draw(plot, titled(name, part), [trace, ...overlays], {
    ...planeLayout(view),
    plot_bgcolor: "#e4e7eb",  // Outside the domain, where white would read as no error
    coloraxis: { colorscale, cmin, cmax, colorbar },
    // Room for any colour bar, so that the plots of a row are of one size.
    margin: { l: 56, r: 88, t: 40, b: 44 },
  });
}

function sliceCurve(name, { x, z, values }, k, line) {
  if (z) return curve(name, x, z[0], k, line);
  return { name, x, y: values, mode: "markers", marker: { color: colour(k), size: 5 } };
}

// The solution's scale spans all slices, so that a slider shows growth and decay. The error's is
// that of the slice, since one bad corner would otherwise leave every other picture blank.
function addQuantity(section, { name, solution, reference, error, isShifted }) {
  const scale = extent(solution.values, reference?.values ?? []);
  const row = section.appendChild(box("quantity"));
  if (isShifted) {
    section.append(paragraph("caption",
      `The reference of ${name} is shifted by what "up_to" leaves free.`));
  }

  function drawCurves(plots, view) {
    const margin = (scale[1] - scale[0]) / 20;
    const layout = (limits) => ({
      xaxis: axis(coordinates[view.across].name), yaxis: axis("", { range: limits }),
    });
    const part = slice(solution, view);
    const traces = [sliceCurve("solution", part, 0, { width: 2.5 })];
    if (reference) {
      const errors = slice(error, view);
      const expected = slice(reference, view);
      traces.push(sliceCurve(titled("reference", expected), expected, 1, { dash: "dash" }));
      const errorCurve = sliceCurve("error", errors, 6);
      draw(plots[1], titled(`error of ${name}`, errors), [errorCurve], layout());
    }
    draw(plots[0], titled(name, part), traces, {
      ...layout([scale[0] - margin, scale[1] + margin]),
      showlegend: Boolean(reference), legend: legendBelow,
    });
  }

  function drawMaps(plots, view) {
    drawMap(plots[0], name, slice(solution, view), view, "Viridis", scale);
    if (!reference) return;
    drawMap(plots[1], `reference of ${name}`, slice(reference, view), view, "Viridis", scale);
    const errors = slice(error, view);
    const largest = Math.max(...extent(...(errors.z ?? [errors.values])).map(Math.abs));
    drawMap(plots[2], `error of ${name}`, errors, view, diverging, [-largest, largest]);
  }

  return (view) => {
    const count = !reference ? 1 : view.up === null ? 2 : 3;
    const plots = plotsOf(row, count);
    for (const plot of plots) fitHeight(plot, view);
    (view.up === null ? drawCurves : drawMaps)(plots, view);
  };
}

// The plots in `parent`, made anew if their number has changed.
function plotsOf(parent, count, className) {
  const plots = [...parent.querySelectorAll(":scope > .plots > .plot")];
  if (plots.length === count) return plots;
  plots.forEach((plot) => Plotly.purge(plot));
  parent.replaceChildren();
  return addPlots(parent, count, className);
}

// Space leads the axes, so the velocity's components are in their order.
function addFlow(section, quantities) {
  const components = data.velocity.map((name) => quantities.find((q) => q.name === name).solution);
  const speed = {
    ...components[0],
    values: components[0].values.map((_, n) => Math.hypot(...components.map((c) => c.values[n]))),
  };
  const scale = [0, extent(speed.values)[1]];
  const name = components.length > 2 ? "speed and in-plane streamlines" : "speed and streamlines";
  const row = section.appendChild(box("flow"));
  return (view) => {
    const plane = [components[view.across], components[view.up]];
    for (const plot of plotsOf(row, plane.every(Boolean) ? 1 : 0, "plot tall")) {
      fitWidth(plot, view, 150);
      const lines = streamlineTraces(...plane.map((component) => slice(component, view)));
      drawMap(plot, name, slice(speed, view), view, "Viridis", scale, lines);
    }
  };
}

const planes = varying.flatMap((a) => varying.filter((b) => b > a).map((b) => [a, b]));

function viewName([across, up]) {
  const { name } = coordinates[across];
  return up === null ? `curves along ${name}` : `${name} – ${coordinates[up].name} plane`;
}

// Menus for the picture's axes, and a slider for each of the others.
function viewControls(view, onChange) {
  const choices = [...planes, ...varying.map((k) => [k, null])];
  const sliders = varying.map((k) => {
    const { ticks } = coordinates[k];
    const shown = element("output", {}, rounded(view.at[k]));
    const input = element("input", { type: "range", max: ticks.length - 1 });
    input.value = nearest(ticks, view.at[k]);
    input.oninput = () => {
      view.at[k] = ticks[input.valueAsNumber];
      shown.value = rounded(view.at[k]);
      onChange();
    };
    return element("label", {}, coordinates[k].name, input, shown);
  });
  function choose(choice) {
    [view.across, view.up] = choices[choice];
    varying.forEach((k, n) => (sliders[n].hidden = !hiddenAxes(view).includes(k)));
  }
  choose(0);
  const show = menu("show", choices.map(viewName), (choice) => {
    choose(choice);
    onChange();
  });
  return choices.length > 1 ? box("controls", show, ...sliders) : box("");
}

function addSolution() {
  const view = { at: coordinates.map(({ ticks }) => ticks[Math.floor(ticks.length / 2)]) };
  const section = addSection("Solution", viewControls(view, () => redraw()));
  const quantities = data.quantities.map(samplesOf);
  const pictures = data.velocity.length ? [addFlow(section, quantities)] : [];
  // Those with a reference fill a row each, and the others share rows.
  for (const quantity of quantities.filter((each) => each.reference))
    pictures.push(addQuantity(section, quantity));
  const unscored = section.appendChild(box("unscored"));
  for (const quantity of quantities.filter((each) => !each.reference))
    pictures.push(addQuantity(unscored, quantity));
  const redraw = () => pictures.forEach((picture) => picture(view));
  redraw();
}

function addCollocation() {
  const notes = ["The points of the last step. Click a term to hide it."];
  if (data.result.network.windows > 1) notes.push("They belong to the last window of time.");
  if (axes.length > 2) notes.push("All are projected onto the plane.");
  const terms = data.terms.map((term) => ({ ...term, points: term.points.map(unpacked) }));
  const section = addSection("Collocation points", paragraph("caption", notes.join(" ")));
  if (planes.length > 1) {
    const choice = menu("show", planes.map(viewName), (k) => redraw(...planes[k]));
    section.append(box("controls", choice));
  }
  const [plot] = addPlots(section, 1, axes.length > 1 ? "plot tall" : "plot");

  function redraw(across, up) {
    const traces = terms.map(({ name, count, points }, k) => {
      const x = points[across];
      return {
        name: literal(`${name} (${x.length < count ? `${x.length} of ` : ""}${count})`),
        x, y: points[up] ?? x.map(() => -k), mode: "markers", cliponaxis: false,
        marker: { color: colour(k), size: count < 50 ? 8 : 4, opacity: 0.75 },
      };
    });
    if (up !== undefined) fitWidth(plot, { across, up }, 260);
    const layout = up === undefined
      ? { xaxis: axis(coordinates[across].name), yaxis: { visible: false } }
      : planeLayout({ across, up });
    draw(plot, "", traces, { ...layout, showlegend: true, legend: { itemsizing: "constant" } });
  }
  redraw(...(planes[0] ?? [0]));
}

