// The filter's words are searched for here, as in the index, and the table is then asked for the biographies that match.
(async () => {
  const { words, names: address, sameWords } = byId("lives").dataset;
  const rows = await app.get(address);
  const parted = (cells) => cells.flatMap((cell) => cell.split(";"));
  const searchOf = (spellings) => nameSearch(rows.map(spellings), JSON.parse(sameWords));
  const inNames = searchOf(([, names]) => [...parted(names), names.join(" ")]);
  const inAll = searchOf(([, names, others]) => [names.join(" "), ...parted([...names, ...others])]);

  // His own name counts before his places and teachers. Failing both, each word may be anywhere.
  let ranks = eitherRank(inNames(words), inAll(words));
  if (ranks.every((rank) => rank < 0)) {
    const byWord = words.split(/\s+/).slice(0, 8).map(inAll);
    ranks = rows.map((_, number) => (byWord.every((own) => own[number] >= 0) ? 0 : -1));
  }
  const numbers = [...rows.keys()].filter((number) => ranks[number] >= 0).sort((one, other) => ranks[one] - ranks[other]);
  const form = new FormData();
  form.append("found", JSON.stringify(numbers.map((number) => rows[number][0])));
  byId("lives").innerHTML = (await app.post(location.href, form)).html;
})().catch(app.complain);
