"""A text as sentences of clauses, with what is quoted or reported set aside."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from lexicon.languages.gloss import UNREADABLE, gloss
from lexicon.syntax.attitudes import with_plain_frames
from lexicon.syntax.clause import DIRECTIVE, Clause, Mood, Sentence, bare_mood
from lexicon.syntax.coordination import coordinate
from lexicon.syntax.layout import Line, Voice, lines, sentences, with_title
from lexicon.syntax.leads import Outline, introduces, lead_of, reports
from lexicon.syntax.marks import with_plain_digits
from lexicon.syntax.moods import analyse
from lexicon.syntax.pastes import Pastes, adopts, as_own
from lexicon.syntax.segments import segments
from lexicon.syntax.speech import tidied
from lexicon.syntax.tokens import QUOTATION, Token, plain, tokenise
from lexicon.syntax.told_steps import heads_own_steps, in_plan, order_named_request, order_own_description
from lexicon.syntax.typos import with_steps_corrected
from lexicon.vocabulary import Vocabulary

_LONGEST_SAYING = 10  # tokens
_OTHER_OPTION = "something else"  # an item with no gloss keeps its place in the agent's list
_PADDING = ("@filler", "@only", "@retract", "yet")
# What else may stand beside the phrases of a class: "yes, always", "no wait".
_BESIDE = {"yes": ("@order", "@standing"), "no": ("@wait",), "wait": ("@no", "@order")}


@lru_cache(maxsize=32)
def parse(
    text: str, vocabulary: Vocabulary, agent: bool = False, plan: bool = False, document: bool = False
) -> tuple[Sentence, ...]:
    """The writer's own sentences, and the lines of code among them. The result is shared, so leave it as it is."""
    found = lines(text, vocabulary.classes["dangling"])
    found = with_title(found) if plan else found
    own = tuple(_Parser(found, vocabulary, agent, plan=plan, document=document).sentences())
    if not agent and any(adopts(clause, vocabulary) for sentence in own for clause in sentence.clauses):
        adopted = [as_own(line) for line in found]
        return tuple(_Parser(adopted, vocabulary, adopted=True, plan=plan, document=document).sentences())
    return own


def says(clause: Clause, name: str, vocabulary: Vocabulary) -> bool:
    """Whether the clause is nothing but phrases of this class, and fillers."""
    if len(clause.tokens) > _LONGEST_SAYING:
        return False
    tokens = [token for token in clause.tokens if not token.is_symbol]
    phrases, found = vocabulary.classes[name], False
    while tokens:
        length = next((end for end in range(len(tokens), 0, -1) if plain(tokens[:end]) in phrases), 0)
        if not length and not tokens[0].has(*_PADDING, *_BESIDE.get(name, ())):
            return False
        found |= length > 0
        tokens = tokens[length or 1 :]
    return found


class _Parser:
    """One pass over a text. Once the user has `adopted` what they quote, nothing in it is somebody else's."""

    def __init__(
        self,
        found: Sequence[Line],
        vocabulary: Vocabulary,
        agent: bool = False,
        adopted: bool = False,
        plan: bool = False,
        document: bool = False,
    ) -> None:
        self._lines, self._vocabulary, self._agent, self._adopted = found, vocabulary, agent, adopted
        self._plan, self._document, self._command = plan, document, document and not plan
        self._outline, self._pastes = Outline(), Pastes(found, vocabulary)

    def sentences(self) -> Iterator[Sentence]:
        """Read each clause by itself, and then in its context. Stage by stage is faster than line by line."""
        by_line = [list(self._split(line)) if line.voice is Voice.OWN else [] for line in self._lines]
        self._read_apart(by_line)
        for place, (line, read) in enumerate(zip(self._lines, by_line, strict=True)):
            lead = self._outline.enter(line)
            if line.voice is Voice.OWN:
                self._read_in_context(line, read, lead)
                self._note(place, read)
                yield from read
            elif line.voice is Voice.CODE:
                code = Token(QUOTATION, line.text, frozenset({"@code"}))
                yield Sentence(line.text, line, [code], [Clause([code], rest=[code], parent=lead)])

    def _split(self, line: Line) -> Iterator[Sentence]:
        """A sentence in another language keeps its text, and has the tokens of its English gloss."""
        for text in sentences(line.text):
            english = gloss(
                text, self._vocabulary.tags, agent=self._agent, document=self._document, folder=self._vocabulary.folders
            )
            if english == UNREADABLE:
                yield Sentence(text, line, [], unreadable=True)
                continue
            if english == "" and self._agent and line.item:
                english = _OTHER_OPTION
            for part in [with_plain_digits(text)] if english is None else sentences(english):
                yield Sentence(text, line, tokenise(part, self._vocabulary), is_gloss=english is not None)

    def _read_apart(self, by_line: Sequence[Sequence[Sentence]]) -> None:
        read = [sentence for of_line in by_line for sentence in of_line]
        for sentence in read:
            sentence.clauses = list(segments(self._in_plain_words(sentence)))
        if self._command:
            order_own_description(self._lines, by_line, self._vocabulary)
        if self._document:
            order_named_request(read, self._vocabulary)
        for sentence in read:
            for clause in sentence.clauses:
                analyse(clause, self._vocabulary, self._agent)

    def _in_plain_words(self, sentence: Sentence) -> list[Token]:
        if self._agent or sentence.is_gloss:
            return sentence.tokens
        if self._plan:
            return in_plan(sentence.tokens, self._vocabulary)
        tokens = with_steps_corrected(tidied(sentence.tokens), self._vocabulary)
        return with_plain_frames(tokens, self._vocabulary)

    def _read_in_context(self, line: Line, read: Sequence[Sentence], lead: Clause | None) -> None:
        is_pasted = not self._adopted and self._pastes.covers(line)
        for sentence in read:
            sentence.muted = is_pasted or line.text.startswith("|")  # a table lays out cases, and orders none
            for clause, following in pairwise(sentence.clauses):
                if ":" in following.joiners:
                    self._read_as_label(clause)
            if self._is_bare_command(sentence):
                sentence.clauses[0].mood = bare_mood(self._agent)
            coordinate(sentence, lead, self._agent)

    def _read_as_label(self, clause: Clause) -> None:
        """As in "off limits: | prod" and "Sam said: | push it"."""
        label = self._lead([clause])
        clause.frames, clause.embeds = label.frames, label.embeds
        if self._agent and clause.has("@offer"):
            clause.frames, clause.mood = clause.frames | {"@offer"}, Mood.OFFER
        if clause.mood not in DIRECTIVE and label.mood in DIRECTIVE:
            clause.mood = label.mood

    def _is_bare_command(self, sentence: Sentence) -> bool:
        """Whether a command is an order by itself: "`make deploy`", "npm ci then deploy"."""
        stands_alone = sentence.line.item or len(self._lines) == 1
        if not (stands_alone and sentence.clauses and sentence.clauses[0].mood is Mood.FRAGMENT):
            return False
        first, *others = sentence.clauses
        is_ordered = not others or first.has("please") or ("then" in others[0].joiners and others[0].mood is Mood.ORDER)
        return is_ordered and sentence.tokens[0].has("@code", "@program")

    def _note(self, place: int, read: Sequence[Sentence]) -> None:
        """Note what the line in this place makes of the lines below it."""
        line = self._lines[place]
        following = self._lines[place + 1] if place + 1 < len(self._lines) else None
        clauses = read[-1].clauses if read else []
        if clauses and introduces(line, following):
            self._outline.open(line, self._lead(clauses, line.heading))
        elif line.heading:
            self._outline.open(line, None)
        if not self._agent and not (self._command and heads_own_steps(line)):
            self._pastes.note(place, read)

    def _lead(self, clauses: Sequence[Clause], heading: bool = False) -> Clause:
        return lead_of(clauses, not self._adopted and reports(clauses[-1], self._vocabulary), heading)
