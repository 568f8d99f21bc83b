"""A text as sentences of clauses, with what is quoted or reported set aside."""

import re
from dataclasses import replace
from functools import lru_cache

from lexicon.languages.gloss import UNREADABLE, gloss
from lexicon.syntax.clause import DIRECTIVE, GRANTING, Clause, Mood, Sentence
from lexicon.syntax.coordination import coordinate
from lexicon.syntax.layout import Line, Voice, lines, sentences
from lexicon.syntax.moods import analyse
from lexicon.syntax.segments import segments
from lexicon.syntax.tokens import Token, plain, tokenise
from lexicon.vocabulary import Vocabulary

_LOG_LABEL = re.compile(r"\W*([A-Za-z ]{1,24}?)\s*(?:\[\w*\])?[:!\]]")
_QUOTED = re.compile(r'["“]([^"”]{8,600})["”]')
_SAYING = 10  # tokens
_BESIDE = {"yes": ("@order", "@standing"), "no": ("@wait",), "wait": ("@no", "@order"), "same": ("@order", "@yes")}
_MOST_CLAUSES = 64  # read as one sentence; a longer run is read in parts


@lru_cache(maxsize=32)
def parse(text: str, vocabulary: Vocabulary, agent: bool = False) -> tuple[Sentence, ...]:
    """The writer's own sentences, and the lines of code among them. The result is shared, so leave it as it is."""
    found = lines(text)
    own = _Parser(vocabulary, agent, found).run()
    if not agent and any(_adopts(clause, vocabulary) for sentence in own for clause in sentence.clauses):
        return _Parser(vocabulary, agent, [_adopted(line) for line in found], adopted=True).run()
    return own


def says(clause: Clause, name: str, vocabulary: Vocabulary) -> bool:
    """Whether the clause is nothing but phrases of this class, and fillers."""
    if len(clause.tokens) > _SAYING:
        return False
    tokens = [token for token in clause.tokens if token.tags != {token.text} or token.text[0].isalnum()]
    phrases, found = vocabulary.classes[name], False
    while tokens:
        length = next((end for end in range(len(tokens), 0, -1) if plain(tokens[:end]) in phrases), 0)
        if not length and not tokens[0].has("@filler", "@only", "@retract", "yet", *_BESIDE.get(name, ())):
            return False
        found |= length > 0
        tokens = tokens[length or 1 :]
    return found


def _adopts(clause: Clause, vocabulary: Vocabulary) -> bool:
    if clause.mood not in GRANTING or not clause.verb:
        return False
    words = f"{clause.verb.verb} {plain([*clause.rest, *clause.payload][:5])}".split()
    return any(" ".join(words[:end]) in vocabulary.classes["adopt"] for end in range(2, len(words) + 1))


def _adopted(line: Line) -> Line:
    if line.voice is Voice.QUOTED and not line.item:
        return replace(lines(line.text)[0], paragraph=line.paragraph) if line.text.strip('`~"') else line
    return replace(line, text=_QUOTED.sub(r". \1 . ", line.text)) if line.voice is Voice.OWN else line


class _Parser:
    def __init__(self, vocabulary: Vocabulary, agent: bool, found: list[Line], adopted: bool = False) -> None:
        self._vocabulary, self._agent, self._lines, self._adopted = vocabulary, agent, found, adopted
        self._headings: list[tuple[int, Clause | None]] = []
        self._leads: list[tuple[int, Clause]] = []  # by the indent of the line that introduced them
        self._lead_paragraph = -1
        self._log_paragraph = -1
        self._pasted_from = len(found) << 8  # the paragraph that announces somebody else's text

    def run(self) -> tuple[Sentence, ...]:
        found: list[Sentence] = []
        for place, line in enumerate(self._lines):
            lead = self._lead_of(line)
            if line.voice is Voice.CODE:
                code = Token("\0", line.text, frozenset({"@code"}))
                found.append(Sentence(line.text, line, [code], [Clause([code], rest=[code], parent=lead)]))
            elif line.voice is Voice.OWN:
                read = self._read(line, lead)
                self._note_lead(line, read, self._lines[place + 1 : place + 2])
                self._note_paste(line, read, place)
                found += read
        return tuple(found)

    def _lead_of(self, line: Line) -> Clause | None:
        if line.heading:
            self._leads.clear()
            self._headings = [entry for entry in self._headings if entry[0] < line.depth]
        elif line.item:
            self._leads = [entry for entry in self._leads if entry[0] < line.depth]
            self._lead_paragraph = -2
        elif self._lead_paragraph == -1 and self._leads:
            self._lead_paragraph = line.paragraph
        elif self._lead_paragraph != line.paragraph and line.voice is Voice.OWN:
            self._leads.clear()
        leads = [lead for _, lead in (*self._headings, *self._leads) if lead]
        telling = [lead for lead in leads if lead.embeds or "@report" in lead.frames]
        return telling[0] if telling else leads[-1] if leads else None

    def _note_lead(self, line: Line, read: list[Sentence], following: list[Line]) -> None:
        titles = (
            not line.item and following and following[0].item and line.text.count(" ") < 5 and line.text[-1].isalpha()
        )
        introduces = line.heading or titles or line.text.rstrip("*").endswith((":", "："))
        clauses = read[-1].clauses if read and introduces else []
        lead = self._as_lead(clauses, heading=line.heading) if clauses else None
        if line.heading:
            self._headings.append((line.depth, lead))
        elif lead:
            depth = line.depth if line.item else -1
            self._leads = [*(entry for entry in self._leads if entry[0] < depth), (depth, lead)]
            self._lead_paragraph = -1

    def _note_paste(self, line: Line, read: list[Sentence], place: int) -> None:
        """Announced text that is not set off runs to the last paragraph, where people ask their question."""
        following = self._lines[place + 1 : place + 2]
        unmarked = (
            following
            and following[0].voice is Voice.OWN
            and following[0].paragraph > line.paragraph
            and not following[0].item
        )
        if unmarked and place < 3 and not (self._adopted or self._agent) and read:
            told = [
                clause
                for clause in read[-1].clauses
                if clause.mood not in DIRECTIVE
                and "@report" in self._as_lead([clause], heading=False).frames
                and line.text.endswith(":")
            ]
            if told or any(
                clause.has("@paste_intro") and clause.mood not in DIRECTIVE
                for sentence in read
                for clause in sentence.clauses
            ):
                self._pasted_from = min(self._pasted_from, line.paragraph)

    def _as_lead(self, clauses: list[Clause], heading: bool) -> Clause:
        """What a line that ends in a colon makes of the lines below it."""
        last = clauses[-1]
        lead = Clause(
            last.tokens, mood=last.mood, frames=last.frames, standing=any(clause.standing for clause in clauses)
        )
        if last.mood is Mood.CONDITION:
            lead.conditions = [last]
        if self._reports(last):
            lead.frames |= {"@report"}
        elif last.mood not in DIRECTIVE or not (last.verb or last.frames):
            moods = (
                ("@barred", Mood.BAN),
                ("@ask_first", Mood.HOLD),
                ("@ban", Mood.BAN),
                ("@permit", Mood.PERMISSION),
                ("@self", Mood.HOLD),
            )
            ending = [token for token in last.tokens if not token.has("do", "@filler")][-2:]
            lead.mood = next((mood for tag, mood in moods if any(token.has(tag) for token in ending)), Mood.FRAGMENT)
            lead.embeds = (
                last.has("@performer")
                and last.has("should", "will", "must", "does", "needs to", "that", "which")
                and lead.mood is Mood.FRAGMENT
            )
        elif not heading or not last.rest:
            lead.verb, lead.rest = last.verb, last.rest
            lead.embeds = last.embeds or (
                last.mood in GRANTING
                and last.has("@performer")
                and last.tokens[-1].has("to", "that", "which", "should", "will", "does")
            )
        elif last.mood in (Mood.BAN, Mood.HOLD) and not last.verb:
            lead.mood = Mood.FRAGMENT
        return lead

    def _reports(self, clause: Clause) -> bool:
        """Whether what follows this clause and a colon is somebody else's, or an example."""
        if self._adopted:
            return False
        phrases = self._vocabulary.classes["report"]
        words = plain(clause.tokens).split()
        spans = (
            " ".join(words[start:end])
            for start in range(len(words))
            for end in range(start + 1, min(start + 4, len(words)) + 1)
        )
        own = clause.has("i said", "i told you to") or (
            clause.verb is not None and clause.mood in DIRECTIVE and clause.verb.has("run", "do")
        )
        return not own and any(span in phrases for span in spans)

    def _read(self, line: Line, lead: Clause | None) -> list[Sentence]:
        label = _LOG_LABEL.match(line.text)
        logged = bool(label) and self._is_log_label(label[1].lower() if label else "") and not self._adopted
        if logged:
            self._log_paragraph = line.paragraph
        muted = logged or (self._log_paragraph == line.paragraph and line is not self._lines[-1])
        muted |= line.text.startswith("|")  # a table lays out cases, and orders none
        muted |= self._pasted_from < line.paragraph and (
            line.paragraph < self._lines[-1].paragraph or line.paragraph == self._pasted_from + 1
        )
        found = []
        for text in sentences(line.text):
            english = gloss(text, self._vocabulary.tags, agent=self._agent, folder=self._vocabulary.folder)
            if english == UNREADABLE:
                found.append(Sentence(text, line, [], unreadable=True))
                continue
            for part in [text] if english is None else sentences(english):
                sentence = self._sentence(part, line, lead)
                sentence.text, sentence.muted = text, muted
                found.append(sentence)
        return found

    def _is_log_label(self, label: str) -> bool:
        return label in self._vocabulary.classes["log_line"] or label.endswith(("error", "exception"))

    def _sentence(self, text: str, line: Line, lead: Clause | None) -> Sentence:
        tokens = tokenise(text, self._vocabulary)
        clauses = list(segments(tokens))
        for clause, following in zip(clauses, [*clauses[1:], None], strict=False):
            analyse(clause, self._vocabulary, self._agent)
            if following and ":" in following.joiners:
                label = self._as_lead([clause], heading=False)
                clause.frames, clause.embeds = label.frames, label.embeds
                if self._agent and clause.has("@offer"):
                    clause.frames, clause.mood = clause.frames | {"@offer"}, Mood.OFFER
                clause.mood = label.mood if clause.mood not in DIRECTIVE and label.mood in DIRECTIVE else clause.mood
        if (
            len(clauses) == 1
            and clauses[0].mood is Mood.FRAGMENT
            and tokens[0].has("@code", "@program")
            and (line.item or len(self._lines) == 1)
        ):
            clauses[0].mood = Mood.OFFER if self._agent else Mood.ORDER
        for start in range(0, len(clauses), _MOST_CLAUSES):
            part = Sentence(text, line, tokens, clauses[start : start + _MOST_CLAUSES])
            coordinate(part, lead if start == 0 else clauses[start - 1], self._agent)
        if lead and lead.conditions:
            for clause in clauses:
                clause.conditions += lead.conditions
        return Sentence(text, line, tokens, clauses)
