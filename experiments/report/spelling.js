// Whether a name is the one searched for, however either is spelled.
const respelled = new Map(Object.entries(run.spelling.letters));
const nameForms = new Map(Object.entries(run.spelling.words));
const PROCLITICS = /^[وف]?[بلك]?/;

function plain(text) {
  const letters = [...text.normalize("NFKD").replace(/[\p{Mn}\p{Cf}]/gu, "").toLowerCase()];
  return letters.map((letter) => respelled.get(letter) ?? letter).join("").trim().replace(/\s+/g, " ");
}

// As it stands, and without each of the letters that may be a conjunction or a preposition.
function withoutProclitics(name) {
  const most = PROCLITICS.exec(name)[0].length;
  const bare = Array.from({ length: most + 1 }, (_, letters) => name.slice(letters));
  return /^[وف]?لل/.test(name) ? [...bare, `ا${bare.at(-1)}`] : bare; // لل swallows the article's alif
}

const inOneForm = (name) => name.split(" ").map((word) => nameForms.get(word) ?? word).join("");

function nameMatcher(search) {
  const wanted = plain(search);
  const [asTyped, ...bare] = withoutProclitics(wanted).map(inOneForm);
  return (text) => {
    const name = plain(text);
    const forms = withoutProclitics(name).map(inOneForm);
    return name.includes(wanted) || forms.some((form) => form.includes(asTyped) || bare.includes(form));
  };
}
