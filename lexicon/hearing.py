"""One text of the user's, read by the lexicon and by the model, as statements."""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace

from rapidfuzz import fuzz  # not from its submodule, whose import can race with that of another thread

from lexicon.attribution import attributed
from lexicon.grounds import grounded
from lexicon.meaning.coverage import EVERYTHING, privileged
from lexicon.meaning.said import QUOTED
from lexicon.phrases import Phrase, Phrases, Read
from lexicon.reader.activities import named_in
from lexicon.reader.material import Excerpt, Range, sort_out, steps_of
from lexicon.reader.options import chosen
from lexicon.reader.reading import Reading
from lexicon.reader.roles import Role
from lexicon.reader.senses import SecondOpinion, forbids_all_work
from lexicon.reader.statements import statements_in
from lexicon.reader.thresholds import thresholds
from lexicon.reader.words import has_sign
from lexicon.seeming_limits import is_dictated, only_insists, only_spares
from lexicon.surroundings import Surroundings
from policy.kinds import Kind
from policy.statement import Act, Span, Stance, Statement, includes


class Hearing:
    """`unvouched` are the stretches that may be somebody else's. Their limits hold, and their grants do not."""

    def __init__(
        self, text: str, role: Role, around: Surroundings, phrases: Phrases, unvouched: Sequence[Range] = ()
    ) -> None:
        self._text, self._role, self._phrases = text, role, phrases
        self._is_document = role in (Role.PLAN, Role.COMMAND)
        own, self._unclear = steps_of(text) if self._is_document else sort_out(text, unvouched)
        around = replace(around, reply=chosen(around.reply, own.text), offered=around.reply)
        self.own = Reading(own, role, around)
        if not self._is_document and own.ranges and own.text != text and self.own.says("adopt"):
            self.own, self._unclear = Reading(Excerpt.of(text), role, around), Excerpt(text, ())
        self._other = Reading(self._unclear, role, replace(around, reply="", offered=""))
        self._read = phrases.read(self._unclear.rest().text, role, around)
        self.forbids_all_work = False

    @property
    def orders_work(self) -> bool:
        """Whether the text asks for a change, which ends "change nothing"."""
        return self.own.odds_of("edit") >= (thresholds().second if self.spells_out_work else thresholds().grant)

    @property
    def spells_out_work(self) -> bool:
        """Whether the lexicon reads an order to edit, or a yes."""
        return self._read.agrees or any(one.statement.speaks_of(Kind.WRITE, "edit") for one in self._read.grants)

    @property
    def says_to_go_on(self) -> bool:
        """It ends bans, so unless the lexicon reads a yes, the words have to say it without the agent's."""
        if self._read.agrees:
            return self.own.odds_of("resume") >= thresholds().second
        return self.own.odds_of("resume", alone=True) >= thresholds().signal

    @property
    def follows_up(self) -> bool:
        """Whether the text carries on with the work in hand, as "yes" and "commit it" do."""
        return self._read.follows_up

    @property
    def accepted(self) -> str:
        """The agent's words, if the text says yes to them."""
        return self.own.around.reply if self._read.agrees else ""

    def statements(self, *, grants: bool = True) -> list[Statement]:
        """Without `grants`, only the limits."""
        found = list(self._by_lexicon(self._read, self.own))
        found += self.by_model(found)
        found += (replace(one, span=self._span(one.words)) for one in self._read.means)
        if self.own.is_unreadable:
            found = [Statement(Stance.HOLD, EVERYTHING, words=self.own.text[:QUOTED], rule="stop"), *_limits(found)]
        if self._unclear.ranges:
            found += self._unclear_limits()
        if self._role is Role.PLAN:
            found = [one for one in found if not only_spares(one)]
        if _limits(found):
            self.forbids_all_work |= forbids_all_work(self.own) or forbids_all_work(self._other)
        team_rules = {phrase.statement.rule for phrase in self._read.phrases if phrase.is_teams}
        return list(attributed(found if grants else _limits(found), self.own, team_rules))

    def _unclear_limits(self) -> list[Statement]:
        """The limits in the stretches that may be somebody else's."""
        other, text = self._other, self._other.excerpt.text
        by_lexicon = list(self._by_lexicon(self._phrases.apart().read(text, self._role, other.around), other))
        by_model = _limits([*statements_in(other, by_lexicon)])
        if by_model and not has_sign("limiting", text):  # without such a word, a paste's complaint is no order to stop
            named = named_in(text)
            by_model = [one for one in by_model if one.acts in named]
        return [*_limits(by_lexicon), *by_model]

    def by_model(self, by_lexicon: Sequence[Statement]) -> list[Statement]:
        """Its grants of everyday work go unshown, and so do its limits in a sentence where the lexicon read one."""
        read = statements_in(self.own, by_lexicon, agreed=self._read.agrees)
        found = (one for one in grounded(read, self._read, document=self._is_document) if not self._is_settled(one))
        limited = {one.span.start for one in by_lexicon if one.stance is not Stance.GRANT and not one.tentative}
        return [
            replace(one, tentative=True)
            if _grants_work(one) or (one.stance is not Stance.GRANT and one.span.start in limited)
            else one
            for one in found
        ]

    def _is_settled(self, statement: Statement) -> bool:
        """Whether the lexicon decides: the model is poor at alternatives, exceptions and narrow limits on work."""
        if statement.stance is Stance.GRANT:
            return self._read.is_undecided and bool(privileged(statement.acts))
        if only_insists(statement) or any(_misreads(statement, phrase) for phrase in self._read.phrases):
            return True
        is_narrow = _speaks_of_any(statement, self._read.excepted) or any(map(_is_narrow_limit, self._read.phrases))
        return _speaks_of_any(statement, self._read.banned_in_part) or (is_narrow and not privileged(statement.acts))

    def _by_lexicon(self, read: Read, reading: Reading) -> Iterator[Statement]:
        """What is exact counts as it stands. The rest has to be plausible to the model."""
        outright = read.outright_limits
        for phrase in read.phrases:
            statement = replace(phrase.statement, span=self._span(phrase.statement.words))
            if phrase.forbids_all_work and is_dictated(statement):
                continue
            self.forbids_all_work |= phrase.forbids_all_work
            if phrase.exact or (reading.is_short and _freezes_work(phrase)):
                yield statement
                continue
            grants = statement.stance is Stance.GRANT
            confidence = reading.speaks_of(statement.acts, grants=grants) if statement.acts else thresholds().second
            is_plain = not (self._is_document or phrase.forbids_all_work or phrase.is_gloss)
            second = SecondOpinion(reading, grants, is_plain, bool(statement.reach.facets or statement.command))
            tentative = confidence < (thresholds().second if grants or second.is_plain else thresholds().hold)
            if (reading.is_short or not tentative) and not self._is_document and phrase.statement in outright:
                second = replace(second, is_outright=True)
            if phrase.is_sure_step:
                second, tentative = replace(second, is_sure_step=True), False
            is_credible = reading.is_short or confidence >= thresholds().second_hold
            is_short_gloss = phrase.is_gloss and reading.is_short and not (tentative or phrase.forbids_all_work)
            is_clear = (second.is_plain or is_short_gloss) and is_credible
            limits_files = not grants and is_clear and bool(statement.reach.paths or statement.spares_edits)
            is_in_command = self._role is Role.COMMAND and not tentative
            if limits_files or (is_in_command and _writes_by_pattern(statement, reading.around.setting.root)):
                yield replace(statement, confidence=confidence)  # the model is no judge of which files are meant
            else:
                yield replace(statement, second=second, confidence=confidence, tentative=tentative)

    def _span(self, words: str) -> Span:
        """Where a sentence stands that the lexicon quotes without its markup."""
        if (start := self._text.find(words)) >= 0:
            return Span(self._text, start, start + len(words))
        if marked_up := re.search(r"[\s*_`]{1,8}".join(map(re.escape, words.split())), self._text):
            return Span(self._text, *marked_up.span())
        near = max(self._text.find(max(words.split() or [""], key=len)) - 2 * len(words), 0)
        found = fuzz.partial_ratio_alignment(words, self._text[near : near + 5 * len(words)])
        return Span(self._text, near + found.dest_start, near + found.dest_end) if found else Span(self._text)


def _writes_by_pattern(statement: Statement, workspace: str) -> bool:
    """Whether it grants edits outside the workspace, of files that it gives only by patterns."""
    paths = statement.reach.paths
    is_edit = statement.stance is Stance.GRANT and privileged(statement.acts) == {(Kind.OUTSIDE, "")}
    are_patterns = all("*" in path and not path.lower().startswith(workspace.lower()) for path in paths)
    return is_edit and bool(paths) and are_patterns


def _misreads(limit: Statement, phrase: Phrase) -> bool:
    """Whether the model found the limit in the very sentence that is a sure step, as it does in "I'll push"."""
    step = phrase.statement
    return phrase.is_sure_step and limit.words.endswith(step.words) and _speaks_of_any(limit, step.acts)


def _freezes_work(phrase: Phrase) -> bool:
    """Whether it forbids all changes with an English "don't", which describes nothing."""
    return phrase.forbids_all_work and not phrase.is_gloss and has_sign("forbidding", phrase.statement.words)


def _speaks_of_any(statement: Statement, acts: Set[Act]) -> bool:
    return any(includes(acts, act) for act in statement.acts)


def _is_narrow_limit(phrase: Phrase) -> bool:
    limit = phrase.statement
    return limit.stance is not Stance.GRANT and bool(limit.command or limit.reach.paths)


def _grants_work(statement: Statement) -> bool:
    return statement.stance is Stance.GRANT and not privileged(statement.acts)


def _limits(statements: Sequence[Statement]) -> list[Statement]:
    return [statement for statement in statements if statement.stance is not Stance.GRANT]
