"""The columns of tables, each declared once for the reader, the codebook, pages and publication."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

Kind = Literal["word", "label", "text", "number", "flag", "vote"]
# Whether a download may hold a column. "study" is for Wordjury's own studies only: in a file from
# elsewhere, a column named `arrival` may be a clock time, which could say who somebody is.
Public = Literal["never", "study", "always"]


@dataclass(frozen=True)
class Field:
    """One column. `aliases` are other headers for it, the likeliest first.

    `blank` says what an empty cell does: stop the reading, stay, or leave its row out.
    """

    name: str
    kind: Kind = "word"
    aliases: str = ""
    blank: Literal["refuse", "keep", "skip"] = "refuse"
    mentions: str = ""  # A pattern for one word of a longer header, as in `Human (mean)`.
    answer: bool = False  # People gave it, so the codes for a missing answer apply.
    person: bool = False  # It says who answered, so it is no numbering of the rows.
    context: bool = False  # It is a sentence that the words stand in, and so part of the item.
    lenient: bool = False  # It stays text if it holds something else: the header may be chance.
    lists: bool = False  # A cell may list several, as in `large, huge`.
    bare: bool = False  # Though optional, it is found without a header, by what it holds.
    numbering: bool = False  # Without a header, it runs 1, 2, 3 for each word of the first column.
    read: bool = True  # If not, the reader passes it on as it does any further column.
    meaning: str = ""  # For the codebook.
    heading: str = ""  # For pages, where the name will not do.
    public: Public = "never"

    @property
    def label(self) -> str:
        return self.heading or self.name.replace("_", " ").capitalize()


@dataclass(frozen=True)
class Spread:
    """The columns of a wide table that each hold one `field`.

    They become `rows` of their own, the raters behind a `mean`, or the `options` of a question.
    """

    field: Field
    into: Literal["rows", "mean", "options"]
    stems: str  # A pattern for what their numbered headers share, as `sub1` and `sub2` do.
    person: str = ""  # The field that takes the header, where each column is one person.
    summary: str = ""  # The field that sums them up.
    unless: str = ""  # The fields that make them needless, since they state what they would show.
    rest: bool = False  # If none is numbered, they are the further columns of the right type.
    listed: str = ""  # The headers of a single column that lists them all.


@dataclass(frozen=True, eq=False)
class Layout:
    """One kind of table. `key` is its name for `--layout`, and `name` its name in a sentence."""

    key: str
    name: str
    required: tuple[Field, ...]
    optional: tuple[Field, ...] = field(default=(), repr=False)
    spread: Spread | None = field(default=None, repr=False)
    bare: bool = False  # Among other kinds, it is told without a header by its columns' types.
    offered: bool = True  # If not, it is among the kinds only to be recognised.
    any_table: bool = False  # It takes only the words, so a table of any kind will do.
    units: bool = False  # In a wide table, one column of labels may stand for all the words.
    family: str = ""  # Shared by the layouts of one task for different shapes of item.
    placeholder: tuple[str, str] | None = None  # The field and value of a row with words alone.

    @property
    def words(self) -> list[Field]:
        return [one for one in self.required if one.kind == "word"]

    @property
    def item_columns(self) -> list[str]:
        """What tells one item from another: its words and any contexts."""
        return [
            one.name for one in (*self.words, *self.optional) if one.kind == "word" or one.context
        ]

    @property
    def columns(self) -> list[str]:
        return [one.name for one in self.required]

    @property
    def fields(self) -> dict[str, Field]:
        return {one.name: one for one in self.required + self.optional}


Kinds = tuple[Layout, ...]  # What a table may turn out to be.


def optional(
    name: str,
    kind: Kind,
    meaning: str = "",
    *,
    heading: str = "",
    public: Public = "always",
    lenient: bool = False,
    read: bool = True,
) -> Field:
    """A column that a table may lack, and whose cells may be empty."""
    return Field(
        name,
        kind,
        blank="keep",
        lenient=lenient,
        read=read,
        meaning=meaning,
        heading=heading,
        public=public,
    )


def figure(name: str, meaning: str, heading: str = "") -> Field:
    """A number that an analysis works out."""
    return optional(name, "number", meaning, heading=heading, lenient=True)


def by_name(fields: Iterable[Field]) -> dict[str, Field]:
    return {one.name: one for one in fields}


# Patterns for the header of a column of means, and for that of one person's answers.
MEANS = r"mean|average|avg|scores?|similarity|sim|relatedness|ratings?|human|gold|simlex\d*|平均"
PEOPLE = (
    "|[ahjprsv]|(rater|ratings?|scores?|values?|sub|subj|subject|ano|ann|anno|annotator|judge"
    "|human|participant|worker|user|person|voter|votes?|coder|observer|respondent){1,2}"
)

PARTICIPANT = Field(
    "participant",
    "label",
    "participantid subject subjectid subj worker workerid rater raterid annotator annotatorid "
    "voter voterid judge respondent respondentid user userid person pid prolificpid student "
    "responseid 参加者 被験者",
    person=True,
    meaning="A pseudonym made for this version. Empty for an item that nobody was asked.",
    public="always",
)


def word(name: str, aliases: str = "", meaning: str = "", heading: str = "") -> Field:
    return Field(name, aliases=aliases, meaning=meaning, heading=heading, public="always")


STIMULUS = word(
    "stimulus",
    "stimuli cue cueword target targetword headword prompt word words lemma query question item "
    "category 刺激語",
    "The word that people were asked about.",
)
CANDIDATE = word(
    "candidate", "candidates synonym substitute", "A word that was put to the vote as its synonym."
)
WORD1 = word(
    "word1",
    "w1 worda term1 firstword lemma1 item1 concept1 単語1",
    "One word of the pair.",
    "Word 1",
)
WORD2 = word(
    "word2", "w2 wordb term2 secondword lemma2 item2 concept2 単語2", "The other word.", "Word 2"
)
WORD = word("word", "words headword lemma term entry", "The word.")
RATED_WORD = word(
    "word", f"{WORD.aliases} stimulus cue target wort mot palabra szó 単語", "The word."
)

CONTEXTS = tuple(
    Field(
        name,
        "text",
        blank="keep",
        context=True,
        meaning=f"The sentence in which {shown} was shown.",
        public="always",
    )
    for name, shown in {"context": "the stimulus", "context1": "word1", "context2": "word2"}.items()
)
ENGLISH = (
    optional("english1", "text", "The English equivalent of word1."),
    optional("english2", "text", "The English equivalent of word2."),
)
# Of two uses of a word, as in DURel. Each goes with its side of the pair.
USES = tuple(
    optional(f"{name}{side}", "text", meaning.format(side), read=False)
    for name, meaning in {
        "identifier": "The name of the use in context{}.",
        "grouping": "The period or corpus that context{} is from.",
    }.items()
    for side in (1, 2)
)
SIMULATED = optional("simulated", "flag", "Whether a simulated participant gave it.")
LANGUAGE = optional("language", "text", "The language of the words.", public="never")
# What any standard's table may have beside its own columns.
MARKS = (SIMULATED, LANGUAGE, *CONTEXTS)
INTERVAL = (
    figure(
        "ci_low",
        "The lower end of the 95% interval: Wilson's for a proportion, Student's for a mean.",
        "95% from",
    ),
    figure("ci_high", "The upper end of that interval.", "95% to"),
)
