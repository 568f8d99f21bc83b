"""Keeping the record: when each statement was made, which limits end by themselves, and what can be forgotten."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from lexicon.meaning.coverage import privileged
from lexicon.meaning.revision import gist
from lexicon.reader.words import has_sign, stems, words_in
from policy.effect import Effect
from policy.kinds import Kind
from policy.record import LAPSE, Record, Run
from policy.statement import NOTHING, Act, Doubt, Source, Stance, Statement

_REMEMBERED = 50  # prompts for which every statement is kept, to explain a verdict by
_MOST_LAPSED = 50  # older grants of one sort that are kept
_FRESH = 3  # prompts
_SHORT_WORD = 4  # letters; a word this short is no topic


class Ledger:
    def __init__(self) -> None:
        self.record = Record()
        self.turn = 0
        self.until_spoken: list[Statement] = []  # bans that become holds when the user next speaks
        self.just_held: list[Statement] = []  # the holds that those became when the user last spoke
        self.answers_interruption = False  # the user's latest words are their first since Esc
        self._is_interrupted = False
        self.until_work: list[Statement] = []  # limits that end when the user next asks for a change
        self.opened: set[str] = set()  # the numbers of pull requests

    def next_turn(self) -> int:
        self.turn += 1
        return self.turn

    def add(self, statements: Iterable[Statement], source: Source, turn: int = 0) -> list[Statement]:
        """Record the statements as one turn, a new one unless it is given. Returns them as they are recorded."""
        turn, prompt = turn or self.next_turn(), self.record.prompt
        added = [replace(one, source=source, prompt=prompt, turn=turn, series=turn) for one in statements]
        self.record.statements += added
        return added

    def add_twins(self, statements: Iterable[Statement]) -> None:
        """Record another reading of the prompt just heard. It is shown only if the readers found nothing there."""
        is_read = any(one.turn == self.turn and not one.tentative for one in self.record.statements)
        self.add((replace(one, tentative=is_read) for one in statements), Source.PROMPT, self.turn)

    def note_run(self, effects: Callable[[], Sequence[Effect]], may_push: bool, items: frozenset[str]) -> None:
        self.record.runs.setdefault(self.record.prompt, []).append(Run(self.turn, effects, may_push, items))

    def note_pull_request(self, number: str) -> None:
        """After "open a PR and merge it", the merge is of those that were opened since."""
        record = self.record
        record.pull_request = number
        opening = {one.series for one in record.statements if one.series and _grants(one, Kind.PR, "create")}
        for place, one in enumerate(record.statements):
            reach = one.reach
            is_open = not (one.standing or reach.wide or reach.names) and reach.numbers <= self.opened
            if (
                one.series in opening
                and not one.model
                and _grants(one, Kind.MERGE, "pr")
                and is_open
                and record.state(one) == "live"
            ):
                pointed = replace(reach, numbers=reach.numbers | {number}, optional=reach.optional | {"numbers"})
                record.statements[place] = replace(one, reach=pointed)
        self.opened.add(number)

    def next_prompt(self, only_answers: bool = False) -> None:
        self.record.prompt += 1
        if only_answers:
            self.record.replies.add(self.record.prompt)
        self.user_spoke()
        self._doubt(self._aged_bans())
        if self.record.prompt % _REMEMBERED == 0:
            self._forget()

    def _aged_bans(self) -> Iterator[Statement]:
        """Those too old to deny by: for the work then in hand, read by the model alone, or refusals with no "don't"."""
        for_the_work = set(map(id, self.until_work))
        for ban in self.record.statements:
            age = self.record.prompt - ban.prompt
            if ban.stance is Stance.BAN and not ban.doubt and age >= _FRESH:
                is_mere_refusal = ban.source is Source.REJECTION and not has_sign("forbidding", ban.words)
                was_for_the_work = id(ban) in for_the_work and not has_sign("lasting", ban.words)
                if is_mere_refusal or was_for_the_work or (ban.model and age >= LAPSE):
                    yield ban

    def user_spoke(self) -> None:
        self.just_held = [replace(ban, stance=Stance.HOLD) for ban in self.until_spoken]
        self._end(self.until_spoken)
        self._hold(self.just_held)
        self.answers_interruption, self._is_interrupted = self._is_interrupted, False

    def revise(self, holds: list[Statement], revised: Sequence[Statement]) -> None:
        """Put other holds in the place of those that a rejection left."""
        self._end(holds)
        self._hold(revised)

    def _hold(self, holds: Sequence[Statement]) -> None:
        self.record.statements += holds
        self.until_work += [hold for hold in holds if hold.effect and not hold.effect.privileged]

    def moved_on(self) -> None:
        """The user spoke again and did not object. Ordinary work no longer waits for "hold up" or a rejected call."""
        earlier = (one for one in self.until_work if one.prompt < self.record.prompt)
        self._soften(
            [one for one in earlier if one.stance is Stance.HOLD and one.doubt and (one.effect or one.unnamed)]
        )

    def user_answered(self) -> None:
        record = self.record
        record.answered = self.turn
        recent = (one for one in record.statements if one.stance is Stance.GRANT and one.prompt >= record.lapsed_before)
        record.repeated = {one.series for one in recent if has_sign("repeating", one.words)}
        self.user_spoke()

    def interrupt(self) -> None:
        """Hold the one-off grants that have been given so far. Those that were used are spent as usual."""
        given = (one for one in self.record.statements if one.stance is Stance.GRANT and not one.standing)
        self.record.interrupted = {one for one in given if privileged(one.acts) or one.command or one.effect}
        self._is_interrupted = True

    def resume(self, words: str) -> None:
        """The user said to go on. That ends the bans that waited for something, and those that the words speak of."""
        self.record.interrupted.clear()
        self.record.resumed = self.record.prompt
        topics = {stem for word in words_in(words) for stem in stems(word.raw) if len(stem) > _SHORT_WORD}
        limits = (one for one in self.record.statements if one.stance is not Stance.GRANT and not one.effect)
        self._soften([one for one in limits if has_sign("temporary", one.words) or topics & set(stems(one.words))])

    def work_ordered(self, *, plainly: bool = True) -> None:
        """A ban that is meant to last ends only on a plain order, and not on a wish."""
        self.record.resumed = self.record.prompt
        bans = () if plainly else (one for one in self.until_work if one.stance is Stance.BAN)
        kept = {id(one): one for one in bans if one.source is Source.PROMPT and has_sign("lasting", one.words)}
        self._soften([one for one in self.until_work if id(one) not in kept])
        self.until_work = [*kept.values()]

    def work_perhaps_ordered(self, *, likely: bool) -> None:
        """The limits that an order for other work would end no longer deny. A likely one ends the model's holds."""
        if likely:
            self._soften([one for one in self.until_work if one.stance is Stance.HOLD and one.model and one.doubt])
        self._doubt(one for one in self.until_work if one.stance is Stance.BAN and not has_sign("lasting", one.words))

    def delivery_ordered(self) -> None:
        """That ends "change nothing yet". It is other work than a plan's or a command's, whose bans then hold."""
        earlier = [one for one in self.until_work if one.prompt < self.record.prompt]
        written = [one for one in earlier if one.source in (Source.PLAN, Source.COMMAND) and one.stance is Stance.BAN]
        self._replace(
            {id(one): replace(one, stance=Stance.HOLD, doubt=max(one.doubt, Doubt.ON_WORK)) for one in written}
        )
        self._soften([one for one in earlier if _is_on_all_work(one) and has_sign("temporary", one.words)])

    def turns_down(self, name: str) -> bool:
        """Whether the current prompt puts a limit on something of this name."""
        current = (one for one in self.record.statements if one.prompt == self.record.prompt)
        return any(
            one.stance is not Stance.GRANT and not one.tentative and name.lower() in one.words.lower()
            for one in current
        )

    def turn_that_runs(self, name: str) -> int:
        """The turn of the command's body with a live step that says to run something of this name, or 0."""
        steps = (one for one in self.record.statements if one.source is Source.COMMAND)
        running = (one for one in steps if one.means and one.means.is_ordered and one.means.name == name.lower())
        return max((one.turn for one in running if self.record.state(one) == "live"), default=0)

    def put_limits_last(self, turn: int) -> None:
        """Give a turn's limits the last word over its grants that are no more specific."""
        self.record.statements.sort(key=lambda one: one.turn == turn and one.stance is not Stance.GRANT)

    def _soften(self, limits: list[Statement]) -> None:
        """End limits on ordinary work. For the rest each leaves a hold, so that no older grant comes back."""
        if over := set(map(id, limits)):
            softened = (
                _remnant(one) if id(one) in over else one
                for one in self.record.statements
                if id(one) not in over or (privileged(one.acts) and not one.tentative)
            )
            self.record.statements[:] = softened

    def _doubt(self, bans: Iterable[Statement]) -> None:
        self._replace({id(one): replace(one, doubt=max(one.doubt, _doubt_of_age(one))) for one in bans})

    def _replace(self, by_id: Mapping[int, Statement]) -> None:
        for kept in (self.record.statements, self.until_spoken, self.until_work) if by_id else ():
            kept[:] = [by_id.get(id(one), one) for one in kept]

    def _end(self, limits: list[Statement]) -> None:
        if limits:
            ended = set(map(id, limits))
            self.record.statements[:] = [one for one in self.record.statements if id(one) not in ended]
            limits.clear()

    def _forget(self) -> None:
        """Drop what has long lapsed or been said again, so that a long conversation costs no more than a short one."""
        record = self.record
        horizon = self._horizon()
        record.forget_before(horizon)
        ending = set(map(id, (*self.until_spoken, *self.until_work)))
        latest = {_point(one): one for one in record.statements if id(one) not in ending}
        unrepeated = [one for one in record.statements if one.prompt >= horizon or latest.get(_point(one), one) is one]
        record.statements[:] = reversed(list(_without_oldest(unrepeated, horizon)))
        kept = set(map(id, record.statements))
        self.until_work = [one for one in self.until_work if id(one) in kept]

    def _horizon(self) -> int:
        """A prompt before which every one-off grant has long lapsed. Prompts that only answer do not age a grant."""
        record = self.record
        oldest = max(record.prompt - _REMEMBERED * LAPSE, 0)
        ageing = [prompt for prompt in range(oldest, record.prompt) if prompt not in record.replies]
        return min(ageing[-LAPSE - 1] if len(ageing) > LAPSE else oldest, record.prompt - _REMEMBERED)


def _is_on_all_work(limit: Statement) -> bool:
    return limit.speaks_of(Kind.WRITE, "edit") and not (limit.reach.facets or limit.effect)


def _remnant(limit: Statement) -> Statement:
    """The hold that an ended limit leaves. That of "change nothing" names no step, so it only cancels."""
    is_spent = _is_on_all_work(limit) and limit.sweeping and not has_sign("consulting", limit.words)
    doubt = Doubt.ON_ALL if is_spent else limit.doubt
    return replace(limit, stance=Stance.HOLD, acts=privileged(limit.acts), doubt=doubt)


def _doubt_of_age(ban: Statement) -> Doubt:
    """An old refusal only holds its call, whatever that is. Other bans still deny what is privileged."""
    return Doubt.ON_ALL if ban.source is Source.REJECTION and ban.effect else Doubt.ON_WORK


def _grants(statement: Statement, kind: Kind, action: str) -> bool:
    return statement.stance is Stance.GRANT and statement.speaks_of(kind, action)


def _point(statement: Statement) -> Hashable:
    """Statements with the same point stand in for each other, so the latest is enough."""
    if not statement.standing:
        statement = replace(statement, reach=replace(statement.reach, hints=NOTHING))
    words = statement.words if statement.model or statement.verbatim else ""
    return gist(statement), statement.source, statement.doubt, statement.particulars, words


def _without_oldest(statements: Sequence[Statement], horizon: int) -> Iterator[Statement]:
    """The latest first. A lapsed grant allows nothing, but some of each sort stay, for the limits that they lifted."""
    lapsed: Counter[frozenset[Act]] = Counter()
    for statement in reversed(statements):
        if statement.stance is Stance.GRANT and not statement.standing and statement.prompt < horizon:
            lapsed[statement.acts] += 1
            if lapsed[statement.acts] > _MOST_LAPSED:
                continue
        yield statement
