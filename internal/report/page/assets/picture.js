// The subject's state at one step: graph, program and tables, with what the step changed.

function drawProgram(state) {
  return html("ol", { class: "program" },
    state.program.map((line, i) => html("li", { class: classes({ current: i + 1 === state.line }) }, line)));
}

// drawTable shows a changed cell with its old value. A row is known by its
// first cell and by how many rows above it share that cell.
function drawTable(table, old) {
  const byKey = (rows) => {
    const seen = new Map();
    return new Map((rows ?? []).map((row) => {
      seen.set(row[0], (seen.get(row[0]) ?? 0) + 1);
      return [`${seen.get(row[0])} ${row[0]}`, row];
    }));
  };
  const rows = byKey(table.rows), oldRows = byKey(old?.rows);
  const cell = (value, was = value) =>
    value === was ? html("td", {}, value) : html("td", { class: "changed" }, was && [html("del", {}, was), " "], html("ins", {}, value || "–"));
  const body = [
    ...[...rows].map(([key, row]) =>
      html("tr", { class: classes({ added: !oldRows.has(key) }) }, row.map((value, i) => cell(value, oldRows.get(key)?.[i])))),
    ...[...oldRows].filter(([key]) => !rows.has(key)).map(([, row]) =>
      html("tr", { class: "removed" }, row.map((value) => html("td", {}, html("del", {}, value))))),
  ];
  const columns = table.columns ?? [];
  return html("table", { class: "state" },
    html("caption", {}, table.title),
    html("thead", {}, html("tr", {}, columns.map((name) => html("th", {}, name)))),
    html("tbody", {}, body.length ? body : html("tr", {}, html("td", { class: "quiet", colspan: columns.length }, "none"))));
}

class Picture {
  constructor(element, states) {
    this.element = element;
    const looks = new Set(states.flatMap((state) => (state.nodes ?? []).map((node) => node.look ?? "")));
    if (looks.size === 0) return;
    this.graph = new Graph(states, element.clientWidth - 24);
    this.legend = html("p", { class: "legend" },
      [...looks].map((look) => html("span", { "data-look": look }, look || "live")),
      html("span", { class: "changed" }, "changed by this step"));
  }

  show(state, before) {
    this.graph?.show(state, before);
    const program = state?.program && drawProgram(state);
    this.element.replaceChildren(html("div", {},
      this.graph && [html("div", { class: "scroll" }, this.graph.element), this.legend],
      this.graph?.omitted > 0 && html("p", { class: "quiet" }, `${this.graph.omitted} more nodes are not drawn.`),
      html("div", { class: "tables" },
        program,
        (state?.tables ?? []).map((table) => drawTable(table, before?.tables?.find((old) => old.title === table.title))))));
    const line = program?.querySelector(".current");
    if (line) reveal(program, line, "y");
  }
}
