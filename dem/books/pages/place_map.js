// The map: moving about it, its labels, choosing a dot, and choosing a book and years.
// A click on no dot sends a "point" event, with the latitude and longitude there.
function placeMap(figure) {
  const NEAR = 12; // pixels from a dot's middle within which a click may mean it
  const TOO_CLOSE = 4; // pixels between dots that a hand can't tell apart
  const MOST_LABELS = 90;
  const ALWAYS_LABELLED = 5;
  const LEAST_WIDTH = 5; // of a dot, in pixels
  const CLOSEST = 8; // the view's least width, in the map's units
  const AROUND_A_PLACE = 400;
  const part = (name) => figure.querySelector(`.${name}`);
  const [frame, labels, choices] = [part("frame"), part("labels"), part("choices")];
  const svg = frame.querySelector("svg");
  const view = svg.viewBox.baseVal;
  const whole = { x: view.x, y: view.y, width: view.width, height: view.height };
  const dots = [...svg.querySelectorAll("a")].map((link) => ({ link, ...JSON.parse(link.dataset.dot) }));
  let shown = dots; // those of the chosen book and years, the commonest first
  let pointed = null;
  let isDrawn = true;

  const onMap = (x, y) => new DOMPoint(x, y).matrixTransform(svg.getScreenCTM().inverse());
  const current = () => shown.find((dot) => dot.link.matches(".current"));

  // Each with its place in the window.
  function dotsInView() {
    const [box, matrix] = [svg.getBoundingClientRect(), svg.getScreenCTM()];
    return shown
      .map((dot) => ({ dot, x: dot.x * matrix.a + matrix.e, y: dot.y * matrix.d + matrix.f }))
      .filter(({ x, y }) => box.left < x && x < box.right && box.top < y && y < box.bottom);
  }

  const ruler = document.createElement("canvas").getContext("2d");
  const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const around = (x, y, across, down = across) => ({ left: x - across, right: x + across, top: y - down, bottom: y + down });

  // A label takes the first free side of its dot. It covers no other label and no dot.
  // Only the first few may cover dots that have no label, as few as they can, and these get a backing.
  function drawLabels() {
    isDrawn = true;
    const box = svg.getBoundingClientRect();
    if (!box.width) return;
    const { fontSize, fontFamily } = getComputedStyle(labels);
    ruler.font = `${fontSize} ${fontFamily}`;
    const chosen = current();
    const inView = dotsInView().sort((one, other) => (other.dot === chosen) - (one.dot === chosen));
    const taken = [part("zoom").getBoundingClientRect()];
    const fits = (place) => box.left < place.left && place.right < box.right && box.top < place.top && place.bottom < box.bottom;
    const discs = inView.map(({ dot, x, y }) => around(x, y, dot.width / 2));
    labels.replaceChildren();
    for (const [number, { dot, x, y }] of inView.entries()) {
      if (labels.childElementCount === MOST_LABELS) break;
      const [across, down] = [ruler.measureText(dot.name).width / 2 + 2, parseFloat(fontSize) * 0.65];
      const [aside, above] = [across + dot.width / 2 + 1, down + dot.width / 2 + 1];
      const steps = [[1, 0], [-1, 0], [0, -1], [0, 1], [0.9, -0.8], [-0.9, -0.8], [0.9, 0.8], [-0.9, 0.8]];
      const isFree = (place) => fits(place) && !taken.some((other) => meet(place, other));
      const isFirst = number < ALWAYS_LABELLED;
      if (!isFirst && !isFree(around(x, y, 1))) continue;
      const sides = steps.map(([right, below]) => around(x + right * aside, y + below * above, across, down)).filter(isFree);
      const reach = around(x, y, aside + across, above + down);
      const near = discs.filter((disc, other) => other !== number && meet(disc, reach));
      const covered = sides.map((place) => near.filter((disc) => meet(disc, place)).length);
      const fewest = Math.min(...covered);
      if (!sides.length || (fewest && !isFirst)) continue;
      const side = sides[covered.indexOf(fewest)];
      taken.push(discs[number], side);
      const label = labels.appendChild(element("bdi", { dot }, dot.name));
      label.classList.toggle("current", dot === chosen);
      label.classList.toggle("backed", fewest > 0);
      Object.assign(label.style, { left: `${side.left - box.left + 2}px`, top: `${side.top - box.top}px` });
    }
  }

  function redraw() {
    if (isDrawn) requestAnimationFrame(drawLabels);
    isDrawn = false;
  }

  function moveTo(x, y, width = view.width) {
    const height = (width * whole.height) / whole.width;
    const within = (value, low, size) => Math.max(low, Math.min(value, low + size));
    const middle = [within(x + width / 2, whole.x, whole.width), within(y + height / 2, whole.y, whole.height)];
    Object.assign(view, { x: middle[0] - width / 2, y: middle[1] - height / 2, width, height });
    choices.hidden = true;
    point(null);
    redraw();
  }

  // The point stays where it is in the window.
  function zoom(factor, { x, y }) {
    const width = Math.max(CLOSEST, Math.min(view.width * factor, 1.5 * whole.width));
    const done = width / view.width;
    moveTo(x - (x - view.x) * done, y - (y - view.y) * done, width);
  }

  const centre = ({ x, y }) => moveTo(x - view.width / 2, y - view.height / 2);
  const middle = () => ({ x: view.x + view.width / 2, y: view.y + view.height / 2 });
  const pan = (across, down) => moveTo(view.x + across * view.width, view.y + down * view.height);

  // On the chosen place, or else the commonest in view, since the middle may be desert.
  function zoomIn() {
    const inView = dotsInView().map(({ dot }) => dot);
    const target = inView.includes(current()) ? current() : (inView[0] ?? middle());
    zoom(0.5, target);
    centre(target);
  }

  const ACTIONS = { in: zoomIn, out: () => zoom(2, middle()), all: () => moveTo(whole.x, whole.y, whole.width) };
  const KEYS = {
    "+": ACTIONS.in, "=": ACTIONS.in, "-": ACTIONS.out, 0: ACTIONS.all, Home: ACTIONS.all,
    ArrowLeft: () => pan(-0.2, 0), ArrowRight: () => pan(0.2, 0), ArrowUp: () => pan(0, -0.2), ArrowDown: () => pan(0, 0.2),
  };

  // The dot nearest to the pointer, with those that it can't be told from. A label stands for its dot.
  function meant({ clientX, clientY }) {
    const near = dotsInView()
      .map((one) => ({ ...one, distance: Math.hypot(one.x - clientX, one.y - clientY) }))
      .sort((one, other) => one.distance - other.distance);
    const [first] = near;
    const label = [...labels.children].find((one) => meet(one.getBoundingClientRect(), around(clientX, clientY, 0)));
    if (label && !(first?.distance <= first?.dot.width / 2)) return [label.dot];
    if (!(first?.distance <= NEAR)) return [];
    return near.filter(({ x, y }) => Math.hypot(x - first.x, y - first.y) < TOO_CLOSE).map(({ dot }) => dot);
  }

  function point(dot, others = 0) {
    pointed?.link.classList.remove("pointed");
    pointed = dot;
    dot?.link.classList.add("pointed");
    frame.classList.toggle("pointing", Boolean(dot));
    const facts = dot && ` ${counted(dot.count, "mention")}${others ? `, and ${counted(others, "other place")}` : ""}`;
    part("tip").replaceChildren(...(dot ? [element("bdi", {}, dot.name), facts] : []));
  }

  const open = (dot) => dot.link.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));

  function offer(several) {
    const button = (dot) => element("button", { onclick: () => open(dot) }, element("bdi", {}, dot.name), ` ×${dot.count}`);
    const closer = element("button", { onclick: () => (zoom(0.2, several[0]), centre(several[0])) }, "Zoom in here");
    choices.replaceChildren("Which place? ", ...several.map(button), closer);
    choices.hidden = false;
    choices.firstElementChild.focus({ preventScroll: true });
  }

  const pointers = new Map(); // those that are down
  let travelled = 0;
  const spread = ([one, other]) => Math.hypot(one.x - other.x, one.y - other.y);

  svg.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    travelled = pointers.size ? Infinity : 0;
    pointers.set(event.pointerId, { x: event.clientX, y: event.clientY });
    svg.setPointerCapture(event.pointerId);
  });
  svg.addEventListener("pointermove", (event) => {
    const [last, now] = [pointers.get(event.pointerId), { x: event.clientX, y: event.clientY }];
    if (!last) {
      const [dot = null, ...others] = meant(event);
      return point(dot, others.length);
    }
    const before = [...pointers.values()];
    pointers.set(event.pointerId, now);
    travelled += spread([last, now]);
    const unitsAPixel = 1 / svg.getScreenCTM().a / pointers.size;
    moveTo(view.x - (now.x - last.x) * unitsAPixel, view.y - (now.y - last.y) * unitsAPixel);
    if (pointers.size !== 2) return;
    const [one, other] = pointers.values();
    zoom(spread(before) / (spread([one, other]) || 1), onMap((one.x + other.x) / 2, (one.y + other.y) / 2));
  });
  for (const kind of ["pointerup", "pointercancel"]) svg.addEventListener(kind, ({ pointerId }) => pointers.delete(pointerId));
  svg.addEventListener("pointerleave", () => point(null));

  svg.addEventListener("click", (event) => {
    choices.hidden = true;
    if (event.target.closest("a") || travelled > TOO_CLOSE) return;
    const several = figure.matches(".picking") ? [] : meant(event);
    if (several.length > 1) return offer(several);
    if (several.length) return open(several[0]);
    const { x, y } = onMap(event.clientX, event.clientY);
    const [east, north] = JSON.parse(figure.dataset.projection);
    figure.dispatchEvent(new CustomEvent("point", { detail: { latitude: y / north, longitude: x / east } }));
  });

  svg.addEventListener("wheel", (event) => {
    event.preventDefault();
    const pixels = event.deltaMode ? 30 * event.deltaY : event.deltaY;
    zoom(2 ** (pixels / (event.ctrlKey ? 100 : 300)), onMap(event.clientX, event.clientY)); // a trackpad's pinch has ctrlKey
  }, { passive: false });

  frame.addEventListener("keydown", (event) => {
    if (!Object.hasOwn(KEYS, event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    KEYS[event.key]();
  });

  for (const dot of dots) {
    dot.link.addEventListener("focus", () => {
      if (!dotsInView().some((one) => one.dot === dot)) centre(dot);
      point(dot);
    });
  }

  part("zoom").addEventListener("click", ({ target }) => ACTIONS[target.dataset.zoom]?.());

  // A tally has rows of book, year and count. `within` gives the sum of those that are chosen.
  const lacking = [...figure.querySelectorAll(".lacking a")].map((link) => ({ link, tally: JSON.parse(link.dataset.tally) }));
  const inFull = new Map(dots.map((dot) => [dot, { count: dot.count, width: dot.width }]));

  function showOnly(within) {
    for (const place of [...dots, ...lacking]) {
      place.count = within(place.tally);
      place.link.classList.toggle("absent", !place.count);
    }
    const [located, others] = [dots, lacking].map((places) => places.filter(({ count }) => count).sort((one, other) => other.count - one.count));
    shown = located;
    for (const dot of shown) {
      const { count, width } = inFull.get(dot);
      dot.width = LEAST_WIDTH + (width - LEAST_WIDTH) * Math.sqrt(dot.count / count);
      dot.link.lastElementChild.setAttribute("stroke-width", dot.width);
    }
    part("located").textContent = counted(shown.length, "located place");
    for (const { link, count } of others) link.lastElementChild.textContent = `×${count}`;
    part("lacking")?.append(...others.map(({ link }) => link));
    figure.querySelector("summary")?.replaceChildren(`${counted(others.length, "place")} ${others.length === 1 ? "is" : "are"} not on the map`);
    redraw();
  }

  // The sliders step through the years that the chosen book names, so that empty centuries take no room.
  function setUpFilter(filter) {
    const menu = filter.querySelector("select");
    const [typed, sliders] = ["number", "range"].map((type) => [...filter.querySelectorAll(`[type=${type}]`)]);
    const isOfBook = ([book]) => !menu?.value || book === Number(menu.value);
    let years;

    function listYears() {
      const named = [...dots, ...lacking].flatMap(({ tally }) => tally.filter(isOfBook).map(([, year]) => year));
      years = [...new Set(named)].filter(Boolean).sort((one, other) => one - other);
      for (const end of [0, 1]) {
        sliders[end].parentElement.classList.toggle("absent", !years.length);
        sliders[end].max = years.length - 1;
        Object.assign(typed[end], { min: years[0] ?? "", placeholder: years.at(-end) ?? "" });
        if (!years.length) typed[end].value = "";
      }
    }

    function slide(end) {
      const step = Number(sliders[end].value);
      typed[end].value = step === end * (years.length - 1) ? "" : years[step];
      if (Number(sliders[0].value) > Number(sliders[1].value)) typed[0].value = typed[1].value = years[step];
    }

    function update() {
      const isAll = typed.every((field) => !field.value);
      const [from, to] = typed.map((field) => Number(field.value || field.placeholder));
      sliders[0].value = years.filter((year) => year < from).length;
      sliders[1].value = years.filter((year) => year <= to).length - 1;
      [from, to].forEach((year, end) => (sliders[end].ariaValueText = year));
      const isChosen = (row) => isOfBook(row) && (isAll || (row[1] && from <= row[1] && row[1] <= to));
      showOnly((tally) => tally.filter(isChosen).reduce((total, [, , count]) => total + count, 0));
      filter.querySelector("output").value = `${isAll ? "All years" : `AH ${from}–${to}`}: ${counted(shown.length, "place")}`;
    }

    filter.addEventListener("input", ({ target }) => {
      if (target === menu) listYears();
      if (sliders.includes(target)) slide(sliders.indexOf(target));
      update();
    });
    listYears();
    update();
  }

  if (part("filter")) setUpFilter(part("filter"));
  figure.classList.add("live");
  new ResizeObserver(redraw).observe(svg);

  function choose(number) {
    for (const dot of dots) dot.link.classList.toggle("current", dot.number === number);
    redraw();
  }

  function focusOn(number) {
    choose(number);
    zoom(Math.min(1, AROUND_A_PLACE / view.width), current());
    centre(current());
  }

  return { choose, focusOn };
}
