// The index of all the books. The page searches the names, and asks for the entries that it shows.
(async () => {
  const AT_ONCE = 40;
  const { rows: rowsAddress, entries: entriesAddress, type } = byId("index").dataset;
  const { rows: listed, styles } = await app.get(rowsAddress);
  const rows = listed.map(([key, label, count, name, others]) => ({ key, type: styles[label], count, spellings: [name, ...others] }));
  let wanted = [];
  let latest;

  async function showFrom(first) {
    const keys = (latest = new FormData());
    for (const number of wanted.slice(first, first + AT_ONCE)) keys.append("key", rows[number].key);
    const { html } = await app.post(entriesAddress + location.search, keys);
    if (keys !== latest) return;
    if (!first) byId("entries").replaceChildren();
    byId("entries").insertAdjacentHTML("beforeend", html);
    byId("more").hidden = first + AT_ONCE >= wanted.length;
    byId("more").onclick = () => showFrom(first + AT_ONCE).catch(app.complain);
  }

  const list = indexPanel(rows, (numbers) => {
    wanted = numbers;
    showFrom(0).catch(app.complain);
  });
  byId("type").value = type;
  byId("order").value = "count";
  list();

  document.addEventListener("keydown", (event) => {
    if (event.code !== "Slash" || isTyping(event)) return;
    event.preventDefault();
    byId("search").focus();
  });
})().catch(app.complain);
