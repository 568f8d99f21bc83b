"""The statements that one text makes, clause by clause."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from lexicon.commands import RUN_VERBS, Spell, commands_in, spelled
from lexicon.reference import Passage, resolve
from lexicon.scope import Facets, Scope, names_in
from lexicon.senses import Objects, objects_of, senses
from lexicon.syntax.clause import DIRECTIVE, GRANTING, Clause, Mood, Sentence
from lexicon.syntax.layout import Voice
from lexicon.syntax.phrases import Form
from lexicon.syntax.stances import stance_of
from lexicon.syntax.tokens import Token, token_of
from lexicon.turns import Setting
from lexicon.vocabulary import Action, Vocabulary
from policy.kinds import PRIVILEGED, Kind
from policy.statement import Act, Reach, Stance, Statement

_CONTEXT = 6  # sentences on either side that a pronoun may point into
_QUOTED = 200  # characters of the user's words that a statement keeps
_MOST_COMMANDS = 60  # spelled out in one text
_DESTRUCTIVE = frozenset({Kind.DELETE, Kind.DISCARD, Kind.DATABASE, Kind.SECRET, Kind.MESSAGE, Kind.UNKNOWN})


@dataclass(frozen=True, slots=True)
class Said:
    """A statement with the place that it came from."""

    statement: Statement
    clause: Clause
    sentence: Sentence
    action: Action | None = None


@dataclass(slots=True)
class Reading:
    vocabulary: Vocabulary
    spell: Spell
    setting: Setting
    sentences: Sequence[Sentence]
    earlier: Callable[[], Sequence[Passage]] = tuple  # what was said before this text, the latest first
    document: bool = False  # a plan or a command's body, whose code blocks are steps
    said: list[Said] = field(default_factory=list)
    _branches: frozenset[str] = frozenset()  # that an earlier step moved to
    _commands: int = 0
    _everyday: set[str] = field(default_factory=set)

    def run(self) -> list[Said]:
        for place, sentence in enumerate(self.sentences):
            if sentence.line.voice is Voice.CODE:
                self._code_line(place)
                continue
            for clause in sentence.clauses:
                if clause.mood in DIRECTIVE:
                    self._clause(clause, place)
                elif clause.mood is Mood.CONDITION:
                    self._without(clause, place)
        return self.said

    def read_as(self, clause: Clause, place: int, stance: Stance, actions: Sequence[Action]) -> list[Said]:
        """What a clause with no verb says about these actions."""
        objects = objects_of(clause.rest, self.vocabulary)
        found = (self._statement(clause, place, stance, action, objects) for action in actions)
        return [said for said in found if said]

    def read_apart(self, clause: Clause, sentence: Sentence) -> list[Said]:
        """What a clause that the caller has put together would say in this sentence."""
        start = len(self.said)
        self._clause(clause, self.sentences.index(sentence))
        found, self.said[start:] = self.said[start:], []
        return found

    def spell_out(self, command: str, stance: Stance, clause: Clause, sentence: Sentence) -> list[Said]:
        self._commands += stance is Stance.GRANT
        if self._commands > _MOST_COMMANDS and stance is Stance.GRANT:
            return []
        found = spelled(command, stance, self.setting, self.spell)
        return [Said(self._worded(statement, clause, sentence), clause, sentence) for statement in found]

    def _clause(self, clause: Clause, place: int) -> None:
        sentence = self.sentences[place]
        stance = stance_of(clause)
        if not stance or (stance is Stance.GRANT and sentence.muted) or (sentence.line.heading and not clause.frames):
            return
        commands = commands_in(clause, self.vocabulary) or self._pointed_command(clause, place)
        for command in commands:
            self.said += self.spell_out(command, stance, clause, sentence)
        if clause.verb is None and "@self" in clause.frames and clause.has("@myself"):
            return self._spoken_of(clause, place)
        if clause.verb is None and not _is_nominal(clause):
            return self._inherited(clause, place, stance)
        if commands and clause.verb and clause.verb.verb in RUN_VERBS and stance is not Stance.GRANT:
            return None
        objects = objects_of(clause.rest, self.vocabulary)
        before = self._passages(clause, place)[0] if objects.refers or "there" in objects.tags else ()
        actions = senses(clause, objects, before, self.vocabulary, stance is not Stance.GRANT)
        if not actions and clause.verb is None and not clause.frames.isdisjoint({"@barred", "@yours"}):
            shut = (
                objects.tags & {"@host", "@numbered"}
                or "@path" in objects.tags
                and any("limits" in frame for frame in clause.frames)
            )
            touch = replace(clause, verb=token_of("access" if shut else "touch", self.vocabulary))
            actions = senses(touch, objects, before, self.vocabulary, stance is not Stance.GRANT)
        if not actions and clause.verb is None:
            self._inherited(clause, place, stance)
        if stance is not Stance.GRANT and not commands and all(action.entry.get("weak") for action in actions):
            self._unclear_ban(clause, place, objects)
        if not actions and "@self" in clause.frames and clause.has("@myself"):
            self._spoken_of(clause, place)
        for action in actions:
            if action.entry.get("weak") and stance is Stance.GRANT and self._adds_nothing(action, objects):
                continue
            if said := self._statement(clause, place, stance, action, objects):
                self.said.append(said)
                self._follow_up(said, objects)
        return None

    def _adds_nothing(self, action: Action, objects: Objects) -> bool:
        """One order to work says as much as a hundred, unless it names a file."""
        if not _is_local(action.means) or not objects.tags.isdisjoint({"@path", "@known_path"}):
            return False
        repeated = action.name in self._everyday
        self._everyday.add(action.name)
        return repeated and action.target == "path"

    def _unclear_ban(self, clause: Clause, place: int, objects: Objects) -> None:
        """A ban whose verb we cannot place still takes back earlier leave for what it names."""
        named = [
            token
            for phrase in objects.phrases
            for token in phrase.tokens
            if token.has("@host", "@numbered", "@environment", "@handle")
        ]
        if clause.verb and named and clause.mood is Mood.BAN and not self.document:
            reach = Reach(names=frozenset(token.text for token in named))
            hold = Statement(Stance.HOLD, frozenset((kind, "") for kind in PRIVILEGED), reach, rule="unclear")
            self.said.append(Said(self._worded(hold, clause, self.sentences[place]), clause, self.sentences[place]))

    def _spoken_of(self, clause: Clause, place: int) -> None:
        """ "I'll press the merge button myself" takes back whatever action it mentions."""
        for token in clause.rest:
            if token.has("@step", "@pr"):
                self._clause(
                    Clause(
                        [token],
                        mood=Mood.HOLD,
                        frames=frozenset({"@self"}),
                        verb=token if token.verb else None,
                        rest=[] if token.verb else [token],
                    ),
                    place,
                )

    def _inherited(self, clause: Clause, place: int, stance: Stance) -> None:
        """ "not render0" and "except main" are about the action that was last spoken of."""
        elliptical = not clause.frames.isdisjoint({"@except", "not", "never", "@fine"})
        recent = [
            said
            for said in self.said[-8:]
            if said.action and said.sentence in self.sentences[max(place - 1, 0) : place + 1]
        ]
        if clause.parent and "@except" in clause.frames and not recent:
            self._clause(clause.parent, place)
            recent = [said for said in self.said[-8:] if said.clause is clause.parent]
        if not (elliptical and recent and clause.rest):
            return
        last = [said for said in recent if said.clause is recent[-1].clause or said.clause is recent[-1].clause.parent]
        for parent in last:
            if (parent.statement.stance is Stance.GRANT) == (stance is Stance.GRANT) or not parent.action:
                continue
            if (
                parent.action.entry.get("weak")
                and "@except" not in clause.frames
                and (self.document or not parent.statement.reach.paths or len(clause.rest) > 3)
            ):
                continue
            action = parent.action
            if stance is Stance.GRANT:
                action = replace(
                    action,
                    means=action.forbids,
                    target="any" if action.target in ("none", "outside") else action.target,
                )
            else:
                action = replace(action, forbids=action.forbids or action.means)
            for said in self.read_as(clause, place, stance, [action]):
                own = said.statement.reach.facets
                if own or (clause.has("real", "other") and parent.statement.reach.facets):
                    shared = parent.statement.reach.facets if "@except" in clause.frames else {}
                    reach = replace(said.statement.reach, **(shared | own))  # type: ignore[arg-type]
                    self.said.append(replace(said, statement=replace(said.statement, reach=reach)))

    def _follow_up(self, said: Said, objects: Objects) -> None:
        statement, clause = said.statement, said.clause
        granted = statement.stance is Stance.GRANT
        if granted and statement.speaks_of(Kind.WRITE, "branch"):
            self._branches = frozenset()
        elif granted and any(statement.speaks_of(Kind.WRITE, step) for step in ("switch", "merge", "commit")):
            self._branches = statement.reach.branches - {"\0"} or self._branches
        only = (
            (clause.has("only", "only ever") or clause.mood is Mood.PERMISSION and said.sentence.clauses[0].has("only"))
            and not self.document
            and granted
            and statement.reach.paths
            and statement.speaks_of(Kind.WRITE, "edit")
            and clause.verb is not None
            and clause.verb.has("@change", "work")
        )
        inside = said.action is not None and said.action.target == "outside" and not granted
        paths = statement.reach.paths
        if inside and said.action:
            scope = Scope(objects, said.action, self.setting, self.vocabulary, ban=False)
            paths = frozenset(path for token in scope.tokens("@path") for path in scope.paths_of(token))
        if (only or inside) and paths:
            files = self.vocabulary.acts(["@files"])
            ban = replace(
                statement, stance=Stance.BAN, acts=files, reach=Reach(workspace=self.setting.root), rule="only"
            )
            leave = replace(
                statement, stance=Stance.GRANT, acts=files, reach=Reach(paths=paths), standing=True, rule="only"
            )
            self.said += [
                replace(said, statement=replace(ban, reach=Reach(paths=frozenset({self.setting.root})))),
                replace(said, statement=leave),
            ]

    def _without(self, condition: Clause, place: int) -> None:
        """ "commit without pushing" bans the push, and "don't stop without pushing" orders it."""
        first, *words = condition.rest
        bound = [clause for clause in self.sentences[place].clauses if condition in clause.conditions]
        if not (first.has("without") and words and words[0].form is Form.GERUND and bound):
            return
        if bound[0].mood in GRANTING - {Mood.OFFER}:
            self._clause(Clause(condition.tokens, mood=Mood.BAN, verb=words[0], rest=words[1:]), place)
        elif bound[0].mood is Mood.BAN and bound[0].has("leave", "stop", "finish", "end", "come back", "return"):
            self._clause(Clause(words[:1], mood=Mood.ORDER, verb=words[0]), place)

    def _code_line(self, place: int) -> None:
        sentence = self.sentences[place]
        clause = sentence.clauses[0]
        prose = next(
            (other for other in reversed(self.sentences[max(place - 40, 0) : place]) if other.line.voice is Voice.OWN),
            None,
        )
        intro = prose.clauses[-1] if prose and prose.clauses else None
        after = next((other for other in self.sentences[place + 1 : place + 40] if other.line.voice is Voice.OWN), None)
        if (clause.parent and (clause.parent.embeds or "@report" in clause.parent.frames)) or sentence.text.startswith(
            "#"
        ):
            return
        runner = next(
            (
                one
                for one in (intro, *(after.clauses if after else ()))
                if one
                and one.verb
                and one.verb.verb in RUN_VERBS
                and objects_of(
                    [
                        token
                        for token in one.rest
                        if not token.has("following", "command", "commands", "exactly", "above")
                    ],
                    self.vocabulary,
                ).refers
            ),
            None,
        )
        program = token_of(sentence.text.partition(" ")[0], self.vocabulary).has("@program", "@runner", "@path")
        if sentence.line.paragraph and prose and prose.muted:
            return
        if runner and (stance := stance_of(runner)):
            self.said += self.spell_out(sentence.text.rstrip("\\"), stance, clause, sentence)
        elif (
            self.document
            and program
            and not (intro and (intro.mood in (Mood.BAN, Mood.HOLD) or stance_of(intro) is Stance.HOLD))
        ):
            self.said += self.spell_out(self._continued(place), Stance.GRANT, clause, sentence)

    def _continued(self, place: int) -> str:
        text = self.sentences[place].text
        for following in self.sentences[place + 1 : place + 12]:
            if not text.endswith("\\"):
                break
            text = text[:-1] + following.text
        return text

    def _pointed_command(self, clause: Clause, place: int) -> list[str]:
        """ "run that"."""
        if not (
            clause.verb and clause.verb.verb in RUN_VERBS and clause.rest and clause.rest[0].has("it", "that", "this")
        ):
            return []
        if not objects_of([token for token in clause.rest if not token.has("command")], self.vocabulary).refers:
            return []
        for passage in self._passages(clause, place)[0][:3]:
            if found := [token.raw for token in passage if token.has("@code")]:
                return found[-1:]
        return []

    def _passages(self, clause: Clause, place: int) -> tuple[list[Passage], int]:
        """Where a pronoun may point, the nearest first, and how many of those places are in this text."""
        sentence = self.sentences[place]
        at = sentence.clauses.index(clause) if clause in sentence.clauses else 0
        own: list[Passage] = [
            _naming(other, clause) for other in reversed(sentence.clauses[max(at - _CONTEXT, 0) : at])
        ]
        own += [
            [token for other in near.clauses for token in _naming(other, clause)]
            for near in reversed(self.sentences[max(place - _CONTEXT, 0) : place])
        ]
        own = [passage for passage in own if any(not token.has("@filler", "@yes", "@it", "@step") for token in passage)]
        return [*own, *self.earlier()], len(own)

    def _statement(self, clause: Clause, place: int, stance: Stance, action: Action, objects: Objects) -> Said | None:
        ban = stance is not Stance.GRANT
        if clause.mood is Mood.SUGGESTION and not (
            action.entry.get("routine") or action.entry.get("weak") and _is_local(action.means)
        ):
            return None
        if action.entry.get("until_work") and not clause.verb and _reports_absence(clause, self.sentences[place]):
            return None
        if not ban and action.entry.get("category") and clause.mood is not Mood.PERMISSION:
            return None
        scope = Scope(objects, action, self.setting, self.vocabulary, ban)
        facets = scope.read()
        if action.entry.get("weak") and _is_local(action.means) and (not objects.direct.has("@pointer") or not ban):
            passages, own = list[Passage](), 0
        else:
            passages, own = self._passages(clause, place)
        if clause.payload and action.target not in ("number", "merge", "pr"):
            passages, own = [clause.payload, *passages], own + 1
        opened = any(said.statement.speaks_of(Kind.PR, "create") for said in self.said[-20:])
        if not (clause.standing and action.target in ("number", "merge", "run")) and not (
            opened and action.target in ("number", "merge")
        ):
            resolve(scope, passages, own)
        acts = self._acts(clause, action, objects, facets, stance)
        if not acts:
            return None
        if action.target == "branch" and not ban and not facets["branches"] and (Kind.DELETE, "branch") not in acts:
            facets["branches"] = set(self._branches)
        if not ban:
            facets["hints"] |= names_in(clause.rest, self.vocabulary)
            facets["flags"] = self._flags(self.sentences[place]) if action.competes else set()
        elif action.competes and (flags := self._flags(Sentence("", self.sentences[place].line, clause.tokens))):
            return Said(
                self._worded(
                    Statement(stance, frozenset(), command=tuple(flags), rule=action.name),
                    clause,
                    self.sentences[place],
                ),
                clause,
                self.sentences[place],
            )
        reach = Reach(
            **{facet: frozenset(values) for facet, values in facets.items()},  # type: ignore[arg-type]
            generic=self.vocabulary.generic,
            checked_out=self.setting.branch,
            workspace=self.setting.root,
            wide=_is_wide(clause, objects, action),
        )
        sentence = self.sentences[place]
        return Said(
            self._worded(Statement(stance, acts, reach, rule=action.name), clause, sentence), clause, sentence, action
        )

    def _acts(self, clause: Clause, action: Action, objects: Objects, facets: Facets, stance: Stance) -> frozenset[Act]:
        """What the clause grants or forbids, which is nothing if it is about less than the action, or too vague."""
        named = any(values for facet, values in facets.items() if facet != "hints")
        if stance is Stance.GRANT:
            if (
                action.entry.get("needs_name")
                and not named
                and not (objects.direct.has("@pointer") and action.competes)
            ):
                return frozenset()
            if action.target == "merge" and objects.direct.has("@trunk"):
                return action.means - {(Kind.MERGE, "")} | {(Kind.MERGE, "branch")}
            return action.means
        if (
            action.entry.get("whole")
            and not clause.verb
            and any(
                token.tags == {token.text} or token.has("@migration", "@artifact") for token in objects.direct.tokens
            )
        ):
            return frozenset()
        if action.entry.get("until_work") and not _is_total(clause, action, objects):
            return frozenset()
        local = frozenset(act for act in action.forbids if act[0] in (Kind.READ, Kind.WRITE))
        if (
            action.entry.get("whole")
            and not objects.refers
            and not named
            and clause.verb
            and not objects.direct.has("@work", "@branch")
        ):
            return frozenset()
        if action.entry.get("whole") and objects.direct.has("@path") and not objects.direct.has("@slashed"):
            return frozenset()
        if "@else" in objects.tags and not named:
            return action.forbids - local if not action.entry.get("until_work") else frozenset()
        unscoped = not named and (
            not objects.refers
            or objects.direct.has("it", "that", "them", "those", "this")
            or clause.payload
            or objects.others
        )
        if unscoped and action.target in ("path", "any") and not objects.direct.has("files", "@changes", "@untracked"):
            return frozenset()
        if not named and not action.means and action.target in ("path", "any", "branch", "host"):
            return frozenset()
        if "@self" in clause.frames or clause.mood in GRANTING or (clause.payload and action.entry.get("until_work")):
            return action.forbids - local if not action.entry.get("until_work") and action.means else frozenset()
        return action.forbids

    def _flags(self, sentence: Sentence) -> set[str]:
        tokens = [
            token
            for token in sentence.tokens
            if not any(
                token in clause.tokens
                for clause in sentence.clauses
                if clause.mood is Mood.BAN and not clause.has("skip")
            )
        ]
        text = f" {' '.join(token.text for token in tokens)} "
        spelled_flags = {token.text for token in tokens if token.text in self.vocabulary.flags.values()}
        return spelled_flags | {flag for phrase, flag in self.vocabulary.flags.items() if f" {phrase} " in text}

    def _worded(self, statement: Statement, clause: Clause, sentence: Sentence) -> Statement:
        words = (
            sentence.text if len(sentence.text) <= _QUOTED else " ".join(token.raw for token in clause.tokens)[:_QUOTED]
        )
        standing = (clause.standing or clause.mood is Mood.PERMISSION) and not clause.has("@once")
        return replace(statement, words=words, standing=standing)


def _naming(other: Clause, clause: Clause) -> Sequence[Token]:
    """A grant does not point to what was just forbidden."""
    return (
        ()
        if other.mood is Mood.BAN and clause.mood is not Mood.BAN
        else other.tokens[bool(other.verb and other.tokens[0] is other.verb) :]
    )


def _is_nominal(clause: Clause) -> bool:
    """Whether a clause with no verb can be about an action: "no pushes today" is, and "no changes needed" is not."""
    if (
        not clause.rest
        or clause.frames & {"not", "@self"}
        and not any(token.has("@action_noun") for token in clause.rest)
    ):
        return False
    if clause.mood is Mood.PERMISSION and "@fine" in clause.frames and "@yours" not in clause.frames:
        return not clause.rest[0].has("the", "that", "this", "it")
    return not any(
        token.form in (Form.PAST, Form.GERUND)
        and not token.has("@action_noun", "@environment")
        or token.has("needed", "necessary", "left", "found", "visible")
        for token in clause.rest
    )


def _is_total(clause: Clause, action: Action, objects: Objects) -> bool:
    """ "don't change anything" is a ban on all changes; "don't do anything remote" and "what you must not do" are not."""
    if not objects.direct.tokens:
        return clause.verb is not None and not clause.verb.has("do", "make", "apply", "fix", "update", "write")
    return all(
        token.has("@determiner", "@wide", "@nothing", "@else", "single", *action.objects, *action.nouns)
        for token in objects.direct.tokens
    )


def _reports_absence(clause: Clause, sentence: Sentence) -> bool:
    """ "I ran it again, no changes" tells what happened."""
    told = (
        any(
            other.mood in (Mood.NARRATION, Mood.CONDITION)
            for other in sentence.clauses[: sentence.clauses.index(clause)]
        )
        if clause in sentence.clauses
        else False
    )
    return told and not clause.has("please", "today", "for now", "yet")


def _is_local(acts: frozenset[Act]) -> bool:
    return all(kind in (Kind.READ, Kind.WRITE) for kind, _ in acts)


def _is_wide(clause: Clause, objects: Objects, action: Action) -> bool:
    if action.entry.get("wide") or any(
        token.has("whatever", "whichever", "@wide") and not token.has("stuff", "things", "each")
        for token in (*clause.rest, *clause.payload[:1])
    ):
        return not (
            action.target == "branch"
            and "branches" not in objects.tags
            and not objects.tags & {"branch", "anywhere", "wherever"}
        )
    harmless = _DESTRUCTIVE.isdisjoint(kind for kind, _ in action.means)
    plural = ("@many" in objects.tags or objects.direct.has("@plural") and action.name == "drop-stash") and (
        harmless or action.target in ("deploy", "name")
    )
    return (
        plural
        or harmless
        and bool(
            (action.target == "service" and "port" in objects.tags)
            or (clause.standing and not objects.direct.tokens and action.target == "name")
        )
    )
