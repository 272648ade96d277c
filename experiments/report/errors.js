// The error browser. It draws one page of sentences at a time, so a long text costs little.
{
  const PAGE = 10;
  const KINDS = ["missed", "spurious", "wrong type", "wrong boundary"];
  const offsets = [0];
  for (const length of run.lengths) offsets.push(offsets.at(-1) + length);

  const unpacked = new Map();
  function entitiesOf(packed) {
    if (!unpacked.has(packed)) {
      const sentences = run.lengths.map(() => []);
      for (let at = 0, start = 0, sentence = 0; at < packed.length; at += 3) {
        start += packed[at];
        while (offsets[sentence + 1] <= start) sentence++;
        sentences[sentence].push({ start, end: start + packed[at + 1], type: packed[at + 2] });
      }
      unpacked.set(packed, sentences);
    }
    return unpacked.get(packed);
  }

  const overlap = (a, b) => a.start < b.end && b.start < a.end;
  const sameExtent = (a, b) => a.start === b.start && a.end === b.end;

  function errorsIn(sentence, system) {
    const gold = entitiesOf(run.gold)[sentence];
    const found = entitiesOf(system.entities)[sentence];
    const errors = gold
      .filter((wanted) => !found.some((entity) => overlap(entity, wanted)))
      .map((entity) => ({ kind: "missed", entity, types: [entity.type] }));
    for (const entity of found) {
      const near = gold.filter((wanted) => overlap(entity, wanted));
      const exact = near.length && sameExtent(entity, near[0]);
      if (exact && near[0].type === entity.type) continue;
      const kind = !near.length ? "spurious" : exact ? "wrong type" : "wrong boundary";
      errors.push({ kind, entity, types: [entity, ...near].map((one) => one.type) });
    }
    return errors;
  }

  const words = (start, end) => run.tokens.slice(start, end).map((index) => run.vocabulary[index]);
  const plain = (text) => text.normalize("NFKD").replace(/[\p{Mn}\p{Cf}\u0640]/gu, "").toLowerCase();
  let searchable;

  function text(sentence, entities, errors) {
    const missed = errors.filter((error) => error.kind === "missed").map((error) => error.entity);
    // Each token is isolated, so that a stray direction mark can't reorder its neighbours.
    const tokens = (start, end) => words(start, end).flatMap((word, i) => [i ? " " : "", html("bdi", {}, word)]);
    const line = html("p", { dir: run.direction, class: "sentence" });
    let at = offsets[sentence];
    for (const entity of [...entities, ...missed].sort((a, b) => a.start - b.start)) {
      const error = errors.find((one) => one.entity === entity);
      const chip = typeChip(run.classes[entity.type]);
      const mark = html("mark", { style: chip.getAttribute("style") }, tokens(entity.start, entity.end));
      if (error) Object.assign(mark, { title: error.kind, className: error.kind === "missed" ? "missed" : "wrong" });
      if (error?.kind !== "missed") mark.append(chip);
      filled(line, {}, [tokens(at, entity.start), " ", mark, " "]);
      at = entity.end;
    }
    return filled(line, {}, tokens(at, offsets[sentence + 1]));
  }

  function card(sentence) {
    const gold = entitiesOf(run.gold)[sentence];
    const others = byId("error-all").checked ? run.systems.filter((one) => one !== chosen) : [];
    const groups = new Map([[JSON.stringify(gold), []]]);
    for (const system of [chosen, ...others]) {
      const key = JSON.stringify(entitiesOf(system.entities)[sentence]);
      groups.set(key, [...(groups.get(key) ?? []), system]);
    }
    const lines = [...groups.values()].map((systems, index) => {
      const names = systems.map((system) => html(system === chosen ? "b" : "span", {}, system.name));
      const errors = index ? errorsIn(sentence, systems[0]) : [];
      const kinds = [...new Set(errors.map((error) => error.kind))].join(", ");
      const who = html("div", { class: "who" }, index ? [] : [html("b", {}, "gold")], names, html("small", {}, kinds));
      const entities = index ? entitiesOf(systems[0].entities)[sentence] : gold;
      return html("div", { class: index ? "reading" : "reading gold" }, who, text(sentence, entities, errors));
    });
    const line = run.lines[sentence] ? `, line ${counted(run.lines[sentence])}` : "";
    return html("article", { class: "card" }, html("h3", {}, `Sentence ${counted(sentence + 1)}${line}`), lines);
  }

  let chosen, errors, matches, page;

  function draw() {
    const shown = matches.slice(page * PAGE, (page + 1) * PAGE);
    byId("error-list").replaceChildren(...shown.map(card));
    byId("error-list").scrollTop = 0;
    byId("error-count").textContent = matches.length
      ? `Sentences ${counted(page * PAGE + 1)} to ${counted(page * PAGE + shown.length)} of ${counted(matches.length)}`
      : "No sentence has such an error.";
    byId("error-back").disabled = !page;
    byId("error-on").disabled = (page + 1) * PAGE >= matches.length;
  }

  function filter() {
    const [kind, type] = [byId("error-kind").value, Number(byId("error-type").value)];
    const wanted = plain(byId("error-search").value).trim().replace(/\s+/g, " ");
    if (wanted) searchable ??= run.lengths.map((_, i) => plain(words(offsets[i], offsets[i + 1]).join(" ")));
    const ofType = errors.map((found, sentence) =>
      wanted && !searchable[sentence].includes(wanted) ? [] : found.filter((e) => !type || e.types.includes(type)));
    const all = ofType.flat();
    const choice = (one) => [one, `${one} (${counted(all.filter((error) => error.kind === one).length)})`];
    offer(byId("error-kind"), [["", `any (${counted(all.length)})`], ...KINDS.map(choice)]);
    matches = [...ofType.keys()].filter((sentence) => ofType[sentence].some((e) => !kind || e.kind === kind));
    page = 0;
    draw();
  }

  offer(byId("error-type"), run.classes.map((label, index) => [index, index ? label : "any"]));
  chooseSystem("error-system", run.systems, (system) => {
    chosen = system;
    errors = run.lengths.map((_, sentence) => errorsIn(sentence, system));
    filter();
  });
  for (const id of ["error-kind", "error-type"]) byId(id).addEventListener("change", filter);
  byId("error-search").addEventListener("input", filter);
  byId("error-all").addEventListener("change", draw);
  byId("error-back").addEventListener("click", () => (page--, draw()));
  byId("error-on").addEventListener("click", () => (page++, draw()));
}
