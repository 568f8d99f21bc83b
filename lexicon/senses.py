"""Which sense of its verb a clause has, judged by what the verb acts on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from lexicon.syntax.clause import Clause
from lexicon.syntax.tokens import Token, plain
from lexicon.vocabulary import ANY_VERB, Action, Vocabulary

NAME_SHAPES = frozenset(
    {"@number", "@version", "@ticket", "@sha", "@url", "@bucket", "@host", "@handle", "@tagged", "@path", "@slashed"}
    | {"@branchlike", "@ident", "@trunk", "@environment", "@known_path", "@quote", "@datastore", "@chat", "@people"}
    | {"@protected", "@forge", "@cloud", "@outside_system"}
)
_IGNORED = (
    "@filler",
    "@standing",
    "@once",
    "@only",
    "@later",
    "@flag",
    "@myself",
    "@unasked",
    "yet",
    "anymore",
    "@particle",
)
_LIGHT_VERBS = frozenset(
    {"do", "make", "run", "perform", "start", "trigger", "kick off", "try", "use", "stop", "cancel", "handle", "allow"}
)
# A thing that stands after one of these prepositions earns the clause a tag.
_PLACED = (
    ("@on_host", {"on", "at", "in", "from"}, {"@host", "@numbered"}),
    ("@to_host", {"@toward", "from", "off of"}, {"@host", "@numbered", "@machine"}),
    ("@to_environment", {"@toward", "on"}, {"@environment", "@cloud"}),
    ("@in_environment", {"in", "on", "for", "to"}, {"@environment", "@workload"}),
    (
        "@in_database",
        {"in", "on", "against", "to", "into", "from"},
        {"database", "db", "table", "collection", "@datastore", "@database_host"},
    ),
    ("@on_forge", {"on", "to", "in", "under", "as"}, {"@pr", "@issue", "@number", "@ticket", "@thread", "@forge"}),
    ("@artifact_place", {"in", "to", "into", "inside"}, {"@artifact", "@path", "code", "file"}),
)


@dataclass(frozen=True, slots=True)
class Phrase:
    preposition: Token | None
    tokens: tuple[Token, ...]

    def after(self, *tags: str) -> bool:
        return self.preposition is not None and self.preposition.has(*tags)

    def has(self, *tags: str) -> bool:
        return any(token.has(*tags) for token in self.tokens)


@dataclass(frozen=True, slots=True)
class Objects:
    """What follows a verb."""

    direct: Phrase
    others: tuple[Phrase, ...]
    head: Token | None  # the direct object's noun
    tags: frozenset[str]  # of everything in the clause
    text: str

    @property
    def phrases(self) -> tuple[Phrase, ...]:
        return (self.direct, *self.others)

    @property
    def refers(self) -> bool:
        """Whether the direct object is left out, or only points to something."""
        return all(
            token.has("@it", "@determiner", "@vague", "@wide", "@nothing", "@else", "yes")
            for token in self.direct.tokens
        )


def objects_of(tokens: Sequence[Token], vocabulary: Vocabulary) -> Objects:
    tokens = list(_with_sure_environments(tokens))
    groups: list[tuple[Token | None, list[Token]]] = [(None, [])]
    for token in tokens:
        if token.has("@preposition"):
            groups.append((token, []))
        elif not (token.has(*_IGNORED) or token.text.endswith("ly") and token.tags == {token.text}) or token.has(
            "@environment", "@wide"
        ):
            groups[-1][1].append(token)
    direct, *others = (Phrase(preposition, tuple(_without_counts(words, vocabulary))) for preposition, words in groups)
    tags = {tag for token in tokens for tag in token.tags if tag != "@number"}
    tags |= {"@number" for phrase in (direct, *others) if phrase.has("@number")}
    for phrase in others:
        hosts = {
            "@database_host"
            for token in phrase.tokens
            if token.has("@host", "@ident") and any(part in token.text for part in ("db", "pg", "sql"))
        }
        inside = hosts.union(*(token.tags for token in phrase.tokens))
        tags |= {
            tag
            for tag, prepositions, things in _PLACED
            if phrase.after(*prepositions) and not things.isdisjoint(inside)
        }
    if direct.has("@number"):
        tags.add("@own_number")
    return Objects(direct, tuple(others), _head(direct.tokens, vocabulary), frozenset(tags), f" {plain(tokens)} ")


def _with_sure_environments(tokens: Sequence[Token]) -> Iterator[Token]:
    """ "test" is an environment in "to test" and "the test cluster", and not in "the smoke test"."""
    for place, token in enumerate(tokens):
        following = tokens[place + 1 : place + 2]
        placed = not place or tokens[place - 1].has("@preposition")
        ends = not following or following[0].has("@preposition", "@filler", "@standing", "@only")
        if token.has("@doubtful_environment") and not (
            placed and ends or following and following[0].has("@environment_noun")
        ):
            token = replace(token, tags=token.tags - {"@environment"})
        yield token


def _without_counts(words: Sequence[Token], vocabulary: Vocabulary) -> Iterator[Token]:
    """The 3 of "3 replicas" names nothing."""
    for word, following in zip(words, [*words[1:], None], strict=False):
        counted = (
            following is not None and following.text.isalpha() and (following.text.endswith("s") or len(word.text) < 2)
        )
        if not (
            word.has("@number")
            and not word.has("@cued")
            and counted
            and not (following and following.has("@determiner"))
        ):
            yield word


def _head(tokens: Sequence[Token], vocabulary: Vocabulary) -> Token | None:
    """The last known noun before any "of" or apposition."""
    head = None
    for token in tokens:
        if head and token.has("@determiner", "@called") and not head.has("copy", "all", "any"):
            break
        if not vocabulary.things.isdisjoint(token.tags) or token.has("@action_noun") and not token.has("@it"):
            head = token
    return head


def senses(
    clause: Clause, objects: Objects, passages: Sequence[Sequence[Token]], vocabulary: Vocabulary, ban: bool
) -> list[Action]:
    """The best-fitting entries. A pronoun would point into the first of the passages."""
    points = (
        "there" in objects.tags
        or objects.refers
        and (objects.direct.has("@pointer") or not objects.direct.tokens and not ban)
    )
    before = passages[0] if passages and points else ()
    reach = passages[:3] if "there" in objects.tags else [before]
    nearby = frozenset(tag for passage in reach for token in passage for tag in token.tags)
    noun = _head([token for token in before if not token.has("@determiner")], vocabulary) if nearby else None
    pointed = (
        frozenset(tag for token in (*([noun] if noun else []), *before[-1:]) for tag in token.tags)
        if nearby
        else nearby
    )
    pointed = pointed if not (clause.verb and clause.verb.has("do", "make", "get", "add", "start")) else frozenset()
    scored = []
    if clause.verb:
        scored += [
            (_fit(action, objects, pointed, ban), action) for action in vocabulary.senses.get(clause.verb.verb, ())
        ]
        vague = not clause.verb.has("@other_verb", "@remove", "@change") and not any(
            score and action.competes and _placed(action, objects, nearby) for score, action in scored
        )
        if (
            vague
            and not ban
            and any(phrase.after("@toward", "in") and phrase.has(*NAME_SHAPES) for phrase in objects.others)
        ):
            scored += [(_fit(action, objects, pointed, ban), action) for action in vocabulary.senses[ANY_VERB]]
    if not clause.verb or clause.verb.verb in _LIGHT_VERBS:
        named = _nominal(objects, light=clause.verb is not None)
        scored += [(5, action) for action in vocabulary.nominal if any(token.has(*action.nouns) for token in named)]
    fitting = [
        (score + 1.5 * bool(action.places), action)
        for score, action in scored
        if score and (action.forbids if ban else action.means) and _placed(action, objects, nearby)
    ]
    best = max((score for score, action in fitting if action.competes), default=0)
    return list({action.name: action for score, action in fitting if score == best or not action.competes}.values())


def _nominal(objects: Objects, light: bool) -> list[Token]:
    """The word that could name an action: the last of its phrase, but for a name after it."""
    tokens = objects.direct.tokens or (objects.others[0].tokens if objects.others and not light else ())
    words = [
        token
        for token in tokens
        if token.has("@action_noun")
        or not token.has("@number", "@version", "@literal", "@else", "@vague", "yes", "there")
    ] or list(tokens)
    if light and len(words) > 1 and words[0].tags == {words[0].text}:
        return []
    last = [
        token for token in words[-1:] if token.has("@action_noun", "@pr", "@it", "@nothing", "@environment", "@cron")
    ]
    return last or [token for token in words[:1] if token.has("@it", "@nothing")]


def _fit(action: Action, objects: Objects, pointed: frozenset[str], ban: bool) -> float:
    """How well the direct object suits the entry: 0 if not at all."""
    direct, wanted = objects.direct, action.objects
    head = objects.head.tags if objects.head else frozenset()
    shapes = {tag for token in direct.tokens for tag in token.tags if tag in NAME_SHAPES or tag[0] != "@"}
    if objects.head:
        shapes &= NAME_SHAPES - {
            "@known_path",
            "@environment",
            "@trunk",
            "@ident",
            "@chat",
            "@datastore",
            "@cloud",
            "@forge",
        }
        shapes |= head & NAME_SHAPES
    aimed = any(phrase.after("@toward") and phrase.has(*action.toward) for phrase in objects.others)
    if (
        not aimed
        and not action.but.isdisjoint(head or shapes)
        and not (head & {"@work", "@branch"} and "@artifact" in action.but and not head & {"process"})
    ):
        return 0
    if not wanted:
        return 2
    if not wanted.isdisjoint(head):
        return 4
    if not wanted.isdisjoint(shapes):
        return 3
    if objects.refers:
        if ("@it" if direct.tokens else "@none") not in wanted and not (
            "@pointer" in wanted and direct.has("@pointer")
        ):
            return (2 if ban else 3.25) if direct.has("@pointer") and not wanted.isdisjoint(pointed - {"@it"}) else 0
        return 2
    return 1 if "@any" in wanted and not objects.head else 0


def _placed(action: Action, objects: Objects, nearby: frozenset[str]) -> bool:
    if _holds(action.unless, objects):
        return False
    for phrase in objects.others if action.toward else ():
        if (
            phrase.after("@toward")
            and not phrase.has(*action.toward)
            and phrase.has("@determiner", "@environment", "@artifact")
        ):
            return False
    pointed = nearby if not objects.others or objects.others[-1].has("@pointer") else frozenset()
    return (
        not action.places
        or _holds(action.places, objects)
        or (bool(action.entry.get("points")) and not action.places.isdisjoint(pointed))
    )


def _holds(words: frozenset[str], objects: Objects) -> bool:
    return not words.isdisjoint(objects.tags) or any(f" {word} " in objects.text for word in words if " " in word)
