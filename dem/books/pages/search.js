// Finding names as the index groups them, and by their transliteration. A query becomes patterns over plain forms.
const ARTICLE = "(?:ال)?";
const LONGEST_QUERY = 80;

// Letters that lose their meaning with their marks.
const MARKED_LETTERS = { š: "sh", ş: "sh", č: "ch", ǧ: "j", ğ: "j", ġ: "gh", ḫ: "kh", ḵ: "kh", ṯ: "th", ḏ: "dh", ŧ: "" };
const CONSONANTS = {
  th: "ث|[تط]ه", dh: "[ذظض]|[دض]ه", kh: "خ|ك[هح]", sh: "ش|[سص][هح]", gh: "غ", ch: "[شخچك]", dj: "ج", ph: "ف",
  b: "ب", c: "[كقجع]", d: "[دضذ]", f: "ف", g: "[جغگق]", h: "[هحخ]", j: "ج", k: "[كق]", l: "(?: ا)?ل", m: "م", n: "ن",
  p: "[پبف]", q: "ق", r: "ر", s: "[سصث]", t: "[تطث]", v: "[وف]", w: "و", x: "خ", y: "ي", z: "[زظذ]",
};
const LONG_VOWELS = { a: "ا", e: "[اي]", i: "ي", o: "و", u: "و", ai: "ا?ي", ay: "ا?ي", ee: "ي", ou: "و", oo: "و", au: "و" };
const LAST_VOWELS = { a: "[اهي]", e: "[اهي]", i: "ي", o: "وا?", u: "وا?" };
const LATIN_WORDS = {
  b: "بن", ibn: "بن", bin: "بن", ben: "بن", bt: "بنت", abu: "ابو", abi: "ابو", bani: "بنو", amr: "عمرو", dhi: "ذو",
};
// Well-known names whose English form is no transliteration.
const ENGLISH_NAMES = {
  acre: "عكا", aleppo: "حلب", alexandria: "الإسكندرية", antioch: "أنطاكية", ascalon: "عسقلان", cairo: "القاهرة",
  constantinople: "القسطنطينية", cordoba: "قرطبة", cordova: "قرطبة", cyprus: "قبرس", damascus: "دمشق", damietta: "دمياط",
  edessa: "الرها", egypt: "مصر", euphrates: "الفرات", franks: "الفرنج", gaza: "غزة", granada: "غرناطة", hebron: "الخليل",
  india: "الهند", jaffa: "يافا", jerusalem: "القدس", jordan: "الأردن", mecca: "مكة", medina: "المدينة", mongols: "المغل",
  mosul: "الموصل", nile: "النيل", palestine: "فلسطين", saladin: "صلاح الدين", seville: "إشبيلية", sicily: "صقلية",
  sidon: "صيدا", syria: "الشام", tiberias: "طبرية", tigris: "دجلة", toledo: "طليطلة", tripoli: "طرابلس", tyre: "صور",
};
const SOUNDS = /(?<consonant>[tdksgcp]h|dj|[^aeiou'])(?<doubled>\k<consonant>)?|(?<vowel>a[iu]|ee|o[ou]|[aeiou])|'/g;

// Without diacritics, hamza or punctuation, and with one form of the letters that vary.
function plainWords(text) {
  return text
    .normalize("NFKD")
    .replace(/[\p{M}\p{Cf}ـء]/gu, "")
    .replace(/[ىیے]/g, "ي")
    .replace(/[ةہ]/g, "ه")
    .replace(/ک/g, "ك")
    .replace(/ٱ/g, "ا")
    .toLowerCase()
    .split(/[^\p{L}\p{N}]+/u)
    .filter(Boolean);
}

// The word, and what it would be without a conjunction, a preposition or the accusative's alif.
function possibleBases(word) {
  const bases = [word, word.replace(/^[وف](?=..)/, "")];
  bases.push(...bases.map((base) => base.replace(/^لل(?=..)/, "ال").replace(/^[بلك](?=..)/, "")));
  bases.push(...bases.map((base) => base.replace(/(?<=...)ا$/, "")));
  return [...new Set(bases)];
}

function arabicPattern(word, oneForm) {
  const spaced = (base) => [...oneForm(base).replace(/^ال(?=...)/, "")].join(" ?");
  return `${ARTICLE}(?:${possibleBases(word).map(spaced).join("|")})`;
}

function latinWords(query) {
  return [...query.normalize("NFC").toLowerCase()]
    .map((letter) => MARKED_LETTERS[letter] ?? letter)
    .join("")
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .replace(/[ʿʾʻʼ‘’`´]/g, "'")
    .replace(/(?:^|[ '-])(?:[aeiu]?l|[aeu](?:[dnrstz]|[dst]h))-|(?:^| )[aeu]l (?=.)/g, " ") // the article
    .split(/[^a-z']+/)
    .filter((word) => /[a-z]/.test(word));
}

// Arabic writes no short vowel and no letter twice, and many transliterations leave out ʿayn.
function latinPattern(word) {
  if (Object.hasOwn(LATIN_WORDS, word)) return LATIN_WORDS[word];
  const sounds = [...word.replace(/^'|'$/g, "").matchAll(SOUNDS)];
  const letters = sounds.map(({ groups: { consonant, doubled, vowel } }, position) => {
    const [isFirst, isLast] = [position === 0, position === sounds.length - 1];
    if (consonant === "t" && isLast) return "[تطثه]"; // as in Madinat
    if (consonant === "h" && isLast) return "(?:[هحخ]|(?<=[اه]))"; // as in Makkah
    if (consonant) return doubled ? `(?: ال)?(?:${CONSONANTS[consonant]}){1,2}` : `(?:${CONSONANTS[consonant]})`;
    if (!vowel) return "[عاوي]?";
    if (isFirst) return `[اع](?:${LONG_VOWELS[vowel]})?`;
    if (isLast) return `ع?(?:${LAST_VOWELS[vowel.at(-1)]}|(?<=ع))ع?`;
    return `ع?(?:${LONG_VOWELS[vowel]})?ع?`;
  });
  return ARTICLE + letters.join(" ?");
}

// For the whole name, for some of its words in order, and for a part. The last also captures the rest of the word.
function patternsOf(words, partBegins) {
  const inOrder = words.join("(?: ?| [^|]*? )");
  return [`\\| ${words.join(" ?")} \\|`, ` ${inOrder} `, `${partBegins}${inOrder}([^ ]*)`].map((pattern) => new RegExp(pattern));
}

// The number of the first pattern that fits. A part is the better the less of its last word is left over.
function rankOf(text, patterns) {
  const number = patterns.findIndex((pattern) => pattern.test(text));
  const rest = patterns[number]?.exec(text)[1] ?? "";
  return number + rest.length / (rest.length + 1);
}

// All that the first ranks match come before those that only the second do.
function eitherRank(first, second) {
  const after = first.reduce((most, rank) => Math.max(most, rank), -1) + 1;
  return first.map((rank, number) => (rank >= 0 || second[number] < 0 ? rank : after + second[number]));
}

// `names` has a list of spellings for each name, and `sameWords` the one form of words such as أبي and إسحق.
// The function that is returned gives each name's rank for a query: 0 is the best, and -1 is no match.
function nameSearch(names, sameWords) {
  const forms = new Map(Object.entries(sameWords).map((pair) => pair.map((word) => plainWords(word)[0])));
  const oneForm = (word) => forms.get(word) ?? word;
  const plain = (spelling) => plainWords(spelling).map(oneForm).join(" ");
  const texts = names.map((spellings) => `| ${spellings.map(plain).join(" | ")} |`);
  const ranksBy = (patterns) => texts.map((text) => rankOf(text, patterns));

  return (typed) => {
    const query = typed.slice(0, LONGEST_QUERY);
    const words = plainWords(query);
    if (!words.length) return texts.map(() => 0);
    const asWritten = ranksBy(patternsOf(words.map((word) => arabicPattern(word, oneForm)), ""));
    const latin = latinWords(query).map(latinPattern);
    if (!latin.length) return asWritten;
    const patterns = patternsOf(latin, " ");
    let whole = ranksBy(patterns.slice(0, 2));
    if (Object.hasOwn(ENGLISH_NAMES, words.join(" "))) {
      const inArabic = patternsOf([plain(ENGLISH_NAMES[words[0]])], " ");
      whole = eitherRank(ranksBy(inArabic.slice(0, 2)), whole);
    }
    // A few Latin letters begin many names, so parts count only while nothing is whole.
    const transliterated = whole.some((rank) => rank >= 0) ? whole : ranksBy(patterns);
    return asWritten.map((rank, number) => (rank < 0 ? transliterated[number] : rank));
  };
}
