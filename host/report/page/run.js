// The page of one run.

const { result } = data;

// JSON has null for what is not finite.
const exponential = (value) => value?.toExponential(2) ?? "not finite";
const precise = (value) => (value === null ? "not finite" : rounded(value, 8));
const expected = (name) => data.expected.find((each) => each.name === name)?.value;

function addVerdict() {
  const { hidden, parameters, windows } = result.network;
  const stages = (result.stages ?? []).map(({ steps, type }) => `${steps} steps of ${type}`);
  const facts = [
    ["status", statusBadge(result.status)],
    ["training", stages.join(", ")],
    ["time", `${result.seconds.toFixed(1)} s on ${result.device}`],
    ["stop reason", result.stop_reason],
    ["hidden layers", hidden.join(", ")],
    ["parameters", windows > 1 ? `${parameters} in ${windows} windows` : String(parameters)],
  ].map(([name, value]) => box("", element("dt", {}, name), element("dd", {}, value)));

  const rows = (object, cells) =>
    Object.entries(object).map(([name, value]) => [name, ...cells(value, name)]);
  const tables = [
    [["term", "residual", "relative"], ...rows(result.residuals, (value, name) =>
      [value, result.relative_residuals[name]].map(exponential))],
    [["unknown", "value", "reference"], ...rows(result.unknowns, (value, name) =>
      [precise(value), expected(name) === undefined ? "" : precise(expected(name))])],
    [["error", "relative L2", "max"], ...rows(result.errors, (norms) =>
      [norms.relative_l2, norms.max].map(exponential))],
  ].filter((each) => each.length > 1);

  addSection("Result", element("dl", { className: "facts" }, ...facts),
    ...result.doubts.map((doubt) => paragraph("remark", `Not to be trusted: ${doubt}`)),
    box("tables", ...tables.map(table)),
    ...result.notes.map((note) => paragraph("caption", `Note: ${note}`)));
}

// The history's columns are step, seconds, loss, each term's loss, the unknowns, then the errors.
function addTraining() {
  const [steps, , total, ...rest] = data.history;
  const along = (name, { values }, k, line) => curve(name, steps.values, values, k, line);
  const group = (prefix) => rest.filter(({ name }) => name.startsWith(prefix))
    .map((column, k) => along(column.name.slice(prefix.length), column, k));
  const sum = along("total", total, 0, { color: "#c3cad1", width: 4 });
  const charts = [
    [data.terms.length ? "loss of each term" : "loss", [sum, ...group("loss.")]],
    ["relative L2 error", group("error.")],
  ].filter(([, traces]) => traces.length);
  const unknowns = rest.filter(({ name }) => Object.hasOwn(result.unknowns, name)).map((column) => {
    const traces = [along(column.name, column, 0)];
    if (expected(column.name) !== undefined) {
      const values = steps.values.map(() => expected(column.name));
      traces.push(along("reference", { values }, 1, { dash: "dash" }));
    }
    return [`unknown ${column.name}`, traces];
  });

  const section = addSection("Training");
  for (const row of [charts, unknowns]) {
    addPlots(section, row.length).forEach((plot, k) => {
      const [title, traces] = row[k];
      const yaxis = row === charts ? logAxis(traces) : axis("");
      draw(plot, title, traces,
        { xaxis: axis("step"), yaxis, showlegend: true, legend: legendBelow });
    });
  }
}

addHeading();
addVerdict();
addSolution();
addTraining();
if (data.terms.length) addCollocation();
addSection("The problem as understood", element("pre", {}, data.understood));
