"""The corpora that have a name: where they come from, their terms, and the task they are used for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

WHOLE = "all"  # the one split of a corpus that has no splits
HARD_PASSAGES = "hard-train"  # the split of `chronicles` that has further passages of the books of `train`


class Download(NamedTuple):
    file: str
    sha256: str
    address: str = ""  # by default, its entry's address and then the file's name
    folder: str = ""  # in the data folder; by default, its entry's name


@dataclass(frozen=True)
class CatalogueEntry:
    name: str
    description: str
    citation: str
    terms: str
    address: str = ""  # empty where users supply the files
    splits: Mapping[str, Sequence[Download]] = field(default_factory=dict)
    main_splits: Sequence[str] = ()  # what its name alone stands for, if not all of them
    slices: Mapping[str, str] = field(default_factory=dict)  # splits that are used only when named
    task: Mapping[str, str] = field(default_factory=dict)  # renames types
    only_task_types: bool = False
    spaces_in_tokens: bool = False
    why_missing: str = ""
    public_alternative: str = ""


_GITHUB = "https://raw.githubusercontent.com"


def _chronicles() -> dict[str, list[Download]]:
    main: dict[str, list[Download]] = {"train": [], "dev": [], "test": []}
    other_genres: dict[str, list[Download]] = {
        f"{genre}-{split}": [] for genre in ("late", "adab") for split in main
    }
    for line in (Path(__file__).with_name("chronicles") / "books.tsv").read_text("utf-8").splitlines()[1:]:
        split, repository, commit, path, checksum = line.split("\t")
        book = Download(path.rpartition("/")[2], checksum, f"{_GITHUB}/{repository}/{commit}/{path}")
        if split in main:
            main[split].append(book)
        else:
            other_genres[split].append(book._replace(folder="other-genres"))
    return {**main, HARD_PASSAGES: main["train"], **other_genres}


_ENTRIES = (
    CatalogueEntry(
        "chronicles",
        "Arabic chronicles, biographies, geographies, adab and late prose: model-labelled passages of books",
        "The Open Islamicate Texts Initiative (OpenITI), for the books. The labels are part of this package",
        "The books are CC BY-NC-SA 4.0. No person has checked the labels",
        f"{_GITHUB}/OpenITI/",
        _chronicles(),
        main_splits=("train", "dev", "test"),
    ),
    CatalogueEntry(
        "bedaya",
        "Classical Arabic history: part of Ibn Kathir's al-Bidaya wa-l-Nihaya",
        "Majadly and Sagi (2021), Dynamic Ensembles in Named Entity Recognition for Historical Arabic Texts",
        "Published for research; no licence stated",
        f"{_GITHUB}/muhammad-majadly/Bedaya-dataset/33dff6f9ca28077045e6b04c69df48b088030776/",
        {
            WHOLE: [
                Download("Bedaya.xlsx", "925a5dc9c17a58aa049871b5604d74a0069ec80b16510640e530b596bae94c09")
            ]
        },
    ),
    CatalogueEntry(
        "caner",
        "Classical Arabic hadith: CANERCorpus, as PERS, LOC and ORG",
        "Salah and Zakaria (2018), Building the Classical Arabic Named Entity Recognition Corpus",
        "Freely available; copyright UKM",
        f"{_GITHUB}/RamziSalah/Classical-Arabic-Named-Entity-Recognition-Corpus"
        "/d19c4db33d1a3d098c76784c7a96d95d5b589095/",
        {
            WHOLE: [
                Download(
                    "CANERCorpus.csv", "153a6af91e29198a0d06294dce29042f9c9213586f1a6cb5b0c016b4cbae9c75"
                )
            ]
        },
        task={"Pers": "PERS", "Prophet": "PERS", "Loc": "LOC", "Clan": "ORG", "Org": "ORG", "Sect": "ORG"},
        only_task_types=True,
    ),
    CatalogueEntry(
        "tafsir",
        "Classical Arabic exegesis: the Tafsir Dataset's parts of al-Tabari, as PERS, LOC and ORG",
        "Ahmed et al. (2022), Tafsir Dataset: A Novel Multi-Task Benchmark for Named Entity Recognition and "
        "Topic Modeling in Classical Arabic Literature",
        "Its repository is GPL-3.0",
        f"{_GITHUB}/sa-j/ArabicNLP/62592333d2f248acb53a5d0e7ddaeb00f9423da9/TEI2CoNLL/input/",
        {
            WHOLE: [
                Download(
                    "sure_8_section_8.1-8.26.xml",
                    "19a1d9beebb420215fe91d36040493d701b4a42c853f6402e326b046cc576141",
                ),
                Download(
                    "sure_8_section_8.27-8.56.xml",
                    "e73c4ecd540918c186690a67f4d04b037103c80018b092d8e1e595249cac80a3",
                ),
                Download(
                    "sure_8_section_8.57-8.83.xml",
                    "51edbe7fa9f7c62628b0d7a35ed58a89e65249b38619970fc66be4ba9a3df868",
                ),
                Download(
                    "sure_12_section_12.61-12.84.xml",
                    "9775afb9d39798f468fee5eae9980f008946a69abf5b4201fc8c3a2c7237e9b0",
                ),
            ]
        },
        task=dict.fromkeys(("other", "time", "sura", "unclear"), "O"),
    ),
    CatalogueEntry(
        "aner",
        "Modern Arabic news: ANERcorp, as PERS, LOC and ORG",
        "Benajiba, Rosso and Benedí Ruiz (2007), ANERsys: An Arabic Named Entity Recognition System "
        "Based on Maximum Entropy",
        "CAMeL Lab publishes the corpus under CC BY-SA 4.0; this is a third party's copy",
        f"{_GITHUB}/HassanAzzam/Arabic-NER/056cbc16483ae7e2a3ff86615cf46ed26af8c743/",
        {WHOLE: [Download("ANERCorp", "4fdc65b6af87f6f83528840a1f3f288b73a9b425f0686fa8740a871d78b06c17")]},
        # CAMeL Lab's rule: the sentences that hold the first five sixths of the words, and the rest.
        slices={"train": "[:125114]", "test": "[125114:]"},
        task={"MISC": "O"},
        spaces_in_tokens=True,
    ),
    CatalogueEntry(
        "wnut17",
        "English social media: the WNUT 2017 shared task",
        "Derczynski et al. (2017), Results of the WNUT2017 Shared Task on Novel and Emerging Entity "
        "Recognition",
        "CC BY 4.0",
        f"{_GITHUB}/leondz/emerging_entities_17/e52a2d2a71ac1a051ca2d532eef28653c5c02603/",
        {
            "train": [
                Download(
                    "wnut17train.conll", "731820e13f71af324c6b55a1575ec2ce59fbaa2a0806f8f0400b98d56cd6a7a5"
                )
            ],
            "dev": [
                Download(
                    "emerging.dev.conll", "e053b752b8155113ca66e7db08af5f2f5f43ab993694e4774f1ec5bad42312d8"
                )
            ],
            "test": [
                Download(
                    "emerging.test.annotated",
                    "2aa79b764e56ec9264a1b30fdd9b70195bd00ff400b62edd8f399d5f13c178f0",
                )
            ],
        },
    ),
    CatalogueEntry(
        "jnlpba",
        "English biomedical abstracts: the JNLPBA 2004 shared task",
        "Kim et al. (2004), Introduction to the Bio-entity Recognition Task at JNLPBA; GENIA project",
        "CC BY 3.0",
        f"{_GITHUB}/BaderLab/Biomedical-Corpora/16a661de8ed604dc71da0fcd3d29fcf3bc2ab5ce"
        "/corpora/NER/CoNLL/BIO/JNLPBA_BIO/",
        {
            "train": [
                Download("train.tsv", "c54f80111b53cb0b02f7bf778397aaa80c4a9f4042348d2750880e5603f4885a")
            ],
            "dev": [
                Download("valid.tsv", "33488c4b7645d498c7022a973ca8bbd5c22baf5043f7ec1c1efc856414683a21")
            ],
            "test": [
                Download("test.tsv", "790fdafde6c220956f81145fbcb6297e251be8b12aeaa1b1067b806d7cc0a543")
            ],
        },
        task={"PRGE": "protein", "CLTP": "cell_type", "CLLN": "cell_line"},
    ),
    CatalogueEntry(
        "noor",
        "Classical Arabic history: NoorCorp",
        "Sajadi and Minaei (2017)",
        "From its authors",
        why_missing="NoorCorp is not published. Ask its authors, Sajadi and Minaei, for a copy",
        public_alternative="caner",
    ),
    CatalogueEntry(
        "conll2003",
        "English news: the CoNLL-2003 shared task",
        "Tjong Kim Sang and De Meulder (2003), Introduction to the CoNLL-2003 Shared Task",
        "Reuters text, which may not be passed on",
        why_missing="CoNLL-2003 holds Reuters text that may not be passed on. Get your own copy",
    ),
    CatalogueEntry(
        "sample",
        "Two short pieces in the style of Arabic chronicles: a model-written, model-labelled demonstration",
        "Part of this package",
        "For trying the tool; not a historical source or a benchmark",
    ),
)
CATALOGUE = {entry.name: entry for entry in _ENTRIES}
