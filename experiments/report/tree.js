// A tree's outline as branches that open. Each is drawn when first opened, since a tree may be huge.
if (byId("tree")) {
  const INDENT = /^(?:\| {3})*/;
  const LEAF = /^(?:(.*): )?(.+?) \(([\d.]+)(?:\/([\d.]+))?\)$/;
  const SMALL = 40;

  function parse(lines) {
    const path = [{ children: [] }];
    for (const line of lines) {
      const indent = INDENT.exec(line)[0].length;
      const node = { text: line.slice(indent), children: [] };
      path.length = Math.min(path.length, indent / 4 + 1);
      path.at(-1).children.push(node);
      path.push(node);
    }
    return path[0].children;
  }

  function leaf(text) {
    const [, test, label, cases, wrong = 0] = LEAF.exec(text) ?? [];
    if (!label) return html("div", { class: "leaf" }, text);
    const right = Number(cases) ? `, ${(100 - (100 * wrong) / cases).toFixed(0)}% right` : "";
    const chip = Object.assign(typeChip(label.replace(/^[BI]-/, "")), { textContent: label });
    const figures = html("small", {}, `${counted(Number(cases))} ${cases === "1" ? "token" : "tokens"}${right}`);
    return html("div", { class: "leaf" }, html("bdi", {}, test ?? "always"), " → ", chip, figures);
  }

  function branch(node, open) {
    if (!node.children.length) return leaf(node.text);
    const box = html("details", {}, html("summary", {}, html("bdi", {}, node.text)));
    const fill = () => filled(box, {}, node.children.map((child) => branch(child, open)));
    if (open) return Object.assign(fill(), { open });
    box.addEventListener("toggle", fill, { once: true });
    return box;
  }

  chooseSystem("tree-system", run.systems.filter((system) => system.tree), ({ tree }) => {
    const lines = tree.split("\n");
    const leaves = lines.filter((line) => LEAF.test(line)).length;
    const parts = leaves ? parse(lines).map((node) => branch(node, lines.length <= SMALL)) : [html("pre", {}, tree)];
    byId("tree").replaceChildren(html("div", {}, parts));
    byId("tree-note").textContent = leaves
      ? `${counted(leaves)} ${leaves > 1 ? "leaves" : "leaf"}. A test such as crf = PERS asks what a learner said, ` +
        "and one such as crf.MCT > 0.6 asks about a predictor of its output. Counts are of held-out training tokens."
      : "";
  });
}
