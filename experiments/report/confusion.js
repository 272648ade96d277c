// One system's confusion matrix and reliability diagram.
{
  function drawConfusion({ confusion }) {
    const header = run.classes.map((label) => html("th", {}, typeChip(label)));
    const rows = confusion.map((counts, gold) => {
      const total = sum(counts) || 1;
      const cells = counts.map((count, found) => {
        const look = { class: gold === found ? "above" : "below", style: `--heat:${count / total}` };
        return html("td", look, counted(count), html("small", {}, `${((100 * count) / total).toFixed(1)}%`));
      });
      return html("tr", {}, html("th", { class: "text" }, typeChip(run.classes[gold])), cells);
    });
    const head = html("thead", {}, html("tr", {}, html("th", { class: "text" }, "gold ↓ predicted →"), header));
    byId("confusion-matrix").replaceChildren(html("table", { class: "heat" }, head, html("tbody", {}, rows)));
  }

  const chart = byId("calibration");
  const svg = (tag, attributes, ...children) =>
    filled(document.createElementNS(chart.namespaceURI, tag), attributes, children);
  const x = (share) => 52 + 390 * share;
  const y = (share) => 248 - 232 * share;

  function drawCalibration({ reliability, kind }) {
    const total = sum(reliability.map(([, , count]) => count));
    const grid = [0, 0.2, 0.4, 0.6, 0.8, 1].flatMap((share) => [
      svg("path", { class: "grid", d: `M${x(0)},${y(share)}H${x(1)}M${x(share)},${y(0)}V${y(1)}` }),
      svg("text", { x: x(share), y: y(0) + 16, "text-anchor": "middle" }, share),
      svg("text", { x: x(0) - 8, y: y(share) + 4, "text-anchor": "end" }, share),
    ]);
    const points = reliability.map(([confidence, right, count]) =>
      svg("circle", { cx: x(confidence), cy: y(right), r: 3 + 10 * Math.sqrt(count / total) },
        svg("title", {}, `${counted(count)} tokens: confidence ${confidence.toFixed(2)}, right ${right.toFixed(2)}`)));
    chart.dataset.is = kind;
    chart.replaceChildren(
      ...grid,
      svg("path", { class: "ideal", d: `M${x(0)},${y(0)}L${x(1)},${y(1)}` }),
      svg("polyline", { points: reliability.map(([confidence, right]) => `${x(confidence)},${y(right)}`).join(" ") }),
      ...points,
      svg("text", { x: x(0.5), y: 284, "text-anchor": "middle" }, "confidence"),
      svg("text", { transform: `translate(14,${y(0.5)}) rotate(-90)`, "text-anchor": "middle" }, "share right"),
    );
    const error = sum(reliability.map(([confidence, right, count]) => count * Math.abs(confidence - right))) / total;
    byId("calibration-note").textContent = total
      ? `The ${counted(total)} tokens that it put in an entity, by tenths of confidence. Marks below the dashed ` +
        `line are too sure. Expected calibration error: ${error.toFixed(3)}.`
      : "It put no token in an entity.";
  }

  onNewSystem((system) => {
    drawConfusion(system);
    drawCalibration(system);
  });
}
