"""The words of a clause that a call may repeat, for when no entry reads its verb or all of its scope."""

from collections.abc import Sequence
from dataclasses import replace

from effects.programs.environments import environment_of
from lexicon.cues import CUES
from lexicon.meaning.acts import Acts, privileged
from lexicon.meaning.facets.systems import environments_in
from lexicon.meaning.names import names_in, number_of
from lexicon.meaning.objects import Objects, Phrase
from lexicon.meaning.reading import Reading
from lexicon.meaning.said import Said, said_in
from lexicon.syntax.clause import Clause, Mood
from lexicon.syntax.shapes import host_in
from lexicon.syntax.tokens import Token
from policy.statement import NOTHING, Echo, Reach, Stance, Statement

_RULE = "echo"
_RECENT = 6  # statements


def with_echo(
    reading: Reading, clause: Clause, place: int, stance: Stance, objects: Objects, found: Sequence[Said]
) -> list[Said]:
    """What was `found` by the entries, with the clause's own words. If no entry was, the words stand alone."""
    firm = [said for said in found if said.action and not said.action.weak]
    echo = _of_grant(reading, clause, objects) if stance is Stance.GRANT else _of_ban(reading, clause, objects, firm)
    if not echo:
        return list(found)
    if firm:
        return [said.within(_echoing(said, echo, firm)) if said in firm else said for said in found]
    reach = Reach(echo=replace(echo, alone=True))
    if stance is Stance.GRANT:
        reach = _placed(reach, objects)
    alone = Statement(stance, _acts(reading, clause, stance), reach, rule=_RULE)
    return [*found, said_in(clause, reading.sentences[place], alone)]


def _echoing(said: Said, echo: Echo, senses: Sequence[Said]) -> Reach:
    """The words reach no other system than one that any of their senses names: "upload it to TestPyPI"."""
    reach = replace(said.statement.reach, echo=echo)
    named = NOTHING.union(*(sense.statement.reach.systems for sense in senses))
    return replace(reach, systems=reach.systems or named) if said.grants else reach


def _of_grant(reading: Reading, clause: Clause, objects: Objects) -> Echo | None:
    """None, if it names nothing or is about something that is written: "remove redis from the README"."""
    if not clause.verb or clause.mood is Mood.SUGGESTION or clause.embeds:
        return None
    in_file = any(phrase.has("@known_path") for phrase in objects.after("in", "from", "@toward"))
    if in_file or objects.has("@artifact_place") or (objects.head and objects.head.has("@artifact")):
        return None
    phrases = [objects.direct, *(phrase for phrase in objects.others if phrase.after(*CUES["echo_after"]))]
    if not any(phrase.has(*CUES["proper_name"]) for phrase in phrases) and not _is_one_word(objects.direct):
        return None
    words = frozenset(word for phrase in phrases for token in phrase.tokens for word in _spellings(token))
    named = _names(reading, _up_to_owner(objects.direct))
    return Echo("" if clause.verb.verb in CUES["no_echo"] else _verb(clause.verb), named, words)


def _of_ban(reading: Reading, clause: Clause, objects: Objects, firm: Sequence[Said]) -> Echo | None:
    """One that names nothing is about all that its verb is used for, unless the verb is used for everything."""
    if not clause.verb or clause.mood is not Mood.BAN or reading.text.document:
        return None
    verb, tokens = _verb(clause.verb), [token for phrase in objects.phrases for token in phrase.tokens]
    if clause.verb.verb in CUES["light_verb"] and not objects.others and objects.direct.tokens[-1:]:
        last = objects.direct.tokens[-1]
        if last.verb and len(objects.direct.without("@determiner")) == 1:  # "don't do the prune"
            verb, tokens = _verb(last), []
    named = _names(reading, tokens) | environments_in(tokens)
    is_general = not (firm or clause.payload or objects.has("@file", "@work") or verb in CUES["common_verb"])
    contrasts = bool(firm) and _contrasts(verb, firm[0], reading)
    return Echo(verb, named, NOTHING, contrasts=contrasts) if named or is_general or contrasts else None


def _contrasts(verb: str, ban: Said, reading: Reading) -> bool:
    recent = (said for said in reading.said[-_RECENT:] if said.grants and said.clause.verb)
    verbs = {said.clause.verb.verb for said in recent if said.clause.verb and said.statement.acts & ban.statement.acts}
    return bool(verbs) and verb not in verbs


def _acts(reading: Reading, clause: Clause, stance: Stance) -> Acts:
    """What the verb's senses have. A grant takes only those that ask for no place, and none from an everyday verb."""
    verb = clause.verb.verb if clause.verb else ""
    senses = reading.vocabulary.senses.get(verb, ())
    is_common = verb in CUES["common_verb"] and verb not in reading.vocabulary.classes["remove"]
    if is_common or verb == "*":
        return frozenset()
    if stance is Stance.GRANT:
        sure = (action for action in senses if not (action.places or action.weak or action.category))
        return privileged(act for action in sure for act in action.means)
    is_named = bool(clause.rest) and any(token.has(*CUES["proper_name"]) for token in clause.rest)
    return privileged(act for action in senses if is_named for act in action.forbids or action.means)


def _placed(reach: Reach, objects: Objects) -> Reach:
    """With the environment and the machine that the clause names."""
    tokens = [token for phrase in objects.phrases for token in phrase.tokens]
    spelled = environment_of(*(token.text for token in tokens if token.has("@ident", "@host")))
    hosts = (token for phrase in objects.after("on") for token in phrase.having("@host", "@numbered"))
    return replace(
        reach,
        environments=frozenset(environments_in(tokens) or ({spelled, ""} if spelled else ())),
        hosts=frozenset(host_in(token.raw) for token in hosts),
        versions=frozenset(token.text.lstrip("v") for token in tokens if token.has("@version")),
    )


def _verb(verb: Token) -> str:
    return verb.text if verb.verb == "*" else verb.verb


def _is_one_word(direct: Phrase) -> bool:
    """As in "cordon atlas"."""
    return len(direct.tokens) == 1 and direct.tokens[0].is_unknown


def _up_to_owner(direct: Phrase) -> Sequence[Token]:
    """The object of "the volume of db-1" and of "db-1's volume" is no db-1."""
    tokens = direct.tokens
    start = next((at + 1 for at, token in enumerate(tokens) if token.has("'s")), 0)
    return tokens[start : next((at for at, token in enumerate(tokens) if token.has("of")), None)]


def _names(reading: Reading, tokens: Sequence[Token]) -> frozenset[str]:
    numbers = {number_of(token) for token in tokens if token.has("@number", "@version")}
    own = {token.text for token in tokens}
    return frozenset(names_in(tokens, reading.vocabulary) & own | numbers)


def _spellings(token: Token) -> set[str]:
    return {token.text, *environments_in([token]), *([host_in(token.raw)] if token.has("@host") else ())}
