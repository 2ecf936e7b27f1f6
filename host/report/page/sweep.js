// The page of a sweep: the table, then each measure of accuracy at the end and along the way.

function addTable() {
  const [heading, ...rows] = data.table;
  const status = heading.lastIndexOf("status");
  data.runs.forEach((run, k) => {
    const swatch = element("span", { className: "swatch" });
    swatch.style.background = colour(k);
    const href = `${run.folder}/report.html`;
    const number = run.has_report ? element("a", { href }, rows[k][0]) : rows[k][0];
    rows[k][0] = element("span", {}, swatch, number);
    rows[k][status] = statusBadge(run.status);
  });
  const remarks = data.runs.flatMap((run, k) =>
    run.remarks.map((text) => paragraph("remark", `Run ${k + 1}, ${run.status}: ${text}`)));
  addSection("Runs", box("tables", table([heading, ...rows])),
    paragraph("caption", "A run's number leads to its own report. The residual is the largest " +
      "relative one among the terms, and errors are relative L2."),
    ...remarks);
}

const runName = (k) => `${k + 1}: ${data.runs[k].label}`;

// The margins are fixed, since fitting them to the last label can move it, and then never ends.
const against = (clock, more = {}) =>
  ({ xaxis: axis(clock, { ...more, automargin: false }), margin: { l: 50, r: 24, t: 40, b: 52 } });

function addOutcomes(measures) {
  const plots = addPlots(addSection("Accuracy against time"), measures.length);
  measures.forEach((measure, m) => {
    const traces = data.runs.map(({ figures }, k) => ({
      name: literal(runName(k)), x: [figures.seconds], y: [figures[measure]],
      mode: "markers+text", text: [String(k + 1)], textposition: "top center", cliponaxis: false,
      hoverinfo: "x+y+name", marker: { color: colour(k), size: 11 },
    }));
    draw(plots[m], measure, traces,
      { ...against("seconds", { rangemode: "tozero" }), yaxis: logAxis(traces) });
  });
}

function addConvergence(columns) {
  const clocks = ["step", "seconds"];
  const controls = box("controls", menu("against", clocks, (k) => redraw(clocks[k])));
  const plots = addPlots(addSection("Convergence", controls), columns.length);
  function redraw(clock) {
    columns.forEach((column, c) => {
      const traces = data.runs.map(({ history }, k) =>
        curve(runName(k), history[clock] ?? [], history[column] ?? [], k));
      draw(plots[c], column, traces, { ...against(clock), yaxis: logAxis(traces) });
    });
  }
  redraw(clocks[0]);
}

const errors = data.table[0].filter((name) => name.startsWith("error."));
// An operator has no residual, and its history has no test error.
const recorded = (part, names) =>
  names.filter((name) => data.runs.some((run) => name in run[part]));
addHeading();
addTable();
addOutcomes(recorded("figures", ["residual", ...errors]));
addConvergence(recorded("history", ["loss", ...errors]));
