"""How the clauses of a sentence bear on each other: lists under one negation, one frame or one subject."""

from collections.abc import Sequence
from itertools import pairwise

from lexicon.cues import CUES
from lexicon.syntax.clause import DIRECTIVE, GRANTING, LIMITING, Clause, Mood, Sentence
from lexicon.syntax.conditions import attach_conditions, extend_condition, share_time
from lexicon.syntax.ellipsis import add_apposition, add_name, share_objects, share_setting, take_verb
from lexicon.syntax.leads import put_under
from lexicon.syntax.phrases import Form
from lexicon.syntax.spans import END, any_has, first_without, without
from lexicon.syntax.tokens import Token, plain

_MOST_CLAUSES = 64  # that bear on each other; a longer run is read in parts, each under the end of the one before
_COMMA = frozenset({",", "@pause"})
_NAMES = frozenset({"@version", "@number", "@slashed", "@ident", "@host", "@path", "@sha"})
_SEPARATORS = frozenset({":", ";", "("})


def coordinate(sentence: Sentence, lead: Clause | None, agent: bool) -> None:
    """`lead` introduces the list or the section that the sentence stands in."""
    share_time(sentence)
    asks = sentence.asks and not agent and not sentence.is_gloss
    for start in range(0, len(sentence.clauses), _MOST_CLAUSES):
        clauses = sentence.clauses[start : start + _MOST_CLAUSES]
        _link(clauses, sentence.clauses[start - 1] if start else lead)
        if len(clauses) > 1:
            attach_conditions(clauses)
            share_objects(clauses)
            share_setting(clauses)
        if asks:
            _question(clauses)
    if lead and lead.conditions:
        for clause in sentence.clauses:
            clause.conditions += lead.conditions


def _link(clauses: Sequence[Clause], lead: Clause | None) -> None:
    """Let each clause take what it lacks from the one before, or else from the lead."""
    last: Clause | None = None
    for place, clause in enumerate(clauses):
        if clause.mood is Mood.CONDITION:
            continue
        if last and ":" in clause.joiners and not last.tokens[-1].has("@quote"):
            lead = last
        if place and extend_condition(clauses[place - 1], clause):
            continue
        if last:
            add_name(last, clause)
        _depend(clause, last, lead, clauses[place + 1 :])
        if clause.rest or clause.verb or clause.frames:
            last = clause
    if "@except" in clauses[0].joiners and not lead:  # "except for web1, don't restart anything"
        _except(clauses[0], next((clause for clause in clauses[1:] if clause.mood in LIMITING), None))


def _depend(clause: Clause, last: Clause | None, lead: Clause | None, later: Sequence[Clause]) -> None:
    if "@except" in clause.joiners:
        _except(clause, last or lead)
        return
    if last and last.embeds and "(" in clause.joiners and clause.is_unmarked:  # it spells out what is spoken of
        clause.mood = Mood.NARRATION
        return
    if last and _is_apposition(clause, last, later):
        add_apposition(last, clause)
        return
    follows = last and _SEPARATORS.isdisjoint(clause.joiners) and _follow(clause, last, later)
    if lead and not follows:
        put_under(lead, clause)


def _is_apposition(clause: Clause, last: Clause, later: Sequence[Clause]) -> bool:
    """As in "cut a release, | v1.2": a name, set off by a comma, for a thing that has none."""
    if clause.verb or clause.mood is not Mood.FRAGMENT or clause.joiners - _COMMA or last.mood not in GRANTING:
        return False
    words = without(clause.rest, "@filler", "@type_word", "id", "number")
    is_name = len(words) == 1 and words[0].has(*_NAMES)
    is_open = (
        last.verb is not None
        and not last.payload
        and not any(word.has(*words[0].tags & _NAMES) for word in last.rest if is_name)
    )
    is_item = _list_goes_on(later) and not later[0].verb
    return is_name and is_open and "," in clause.joiners and not is_item


def _except(clause: Clause, rule: Clause | None) -> None:
    """An exception to a ban is a permission, and one to a grant is a ban."""
    if clause.frames or clause.mood is Mood.NARRATION:
        return
    if rule and rule.mood in DIRECTIVE:
        clause.mood = Mood.PERMISSION if rule.mood in LIMITING else Mood.BAN
        clause.parent, clause.frames = rule, frozenset({"@except"})


def _follow(clause: Clause, last: Clause, later: Sequence[Clause]) -> bool:
    """Let a clause with no mood of its own take that of the one before."""
    if not clause.is_unmarked:
        return False
    if clause.verb:
        return _follow_with_verb(clause, last, later)
    if is_object := _is_next_object(clause, last, later):
        take_verb(clause, last)
        clause.inherit(last)
    return is_object


def _follow_with_verb(clause: Clause, last: Clause, later: Sequence[Clause]) -> bool:
    mood: Mood | None
    if last.embeds and _is_embedded(clause, later):
        mood, clause.embeds = Mood.NARRATION, True
    elif last.mood is Mood.SUGGESTION and clause.joiners <= _COMMA and not _list_goes_on(later):
        mood = None  # "I need to test it, | open a tunnel"
    elif last.mood in GRANTING:
        mood = last.mood
    elif _starts_afresh(clause):
        mood = None
    elif _negates(last):
        mood = _mood_under_negation(clause, last, later)
    else:
        mood = last.mood if _shares_subject(clause, last, later) else None
    if mood:
        lasts = clause.standing
        clause.inherit(last, mood)
        clause.standing = lasts if mood in GRANTING and _lasts_alone(last, clause) else clause.standing
    return mood is not None


def _lasts_alone(last: Clause, clause: Clause) -> bool:
    """In "commit as you go, | push" only the commits go on. Words before a verb, such as "always", cover the list."""
    leads = "@standing" in last.frames or last.tokens[0].has("@standing") or bool(last.parent and last.parent.standing)
    return "," in clause.joiners and not leads and any_has(last.tokens[1:], "@standing")


def _starts_afresh(clause: Clause) -> bool:
    """As in "don't merge, | just push" and "don't merge, | push instead"."""
    return "@turn" in clause.joiners or clause.tokens[0].has("@turn") or clause.has("instead")


def _negates(clause: Clause) -> bool:
    """Whether it is "don't ..." or "ask before ...". "I'll merge" holds too, and is no negation."""
    return clause.mood is Mood.BAN if "@self" in clause.frames else clause.mood in LIMITING


def _is_next_object(clause: Clause, last: Clause, later: Sequence[Clause]) -> bool:
    """As in "restart api and | worker": one more object, or one more place, for the same verb."""
    if last.payload or last.mood not in DIRECTIVE:
        return False
    words = without(clause.rest, "@filler", "up", "down", "@standing")
    if not words or words[0].is_personal or words[-1].has("@yes", "@no") or _starts_afresh(clause):
        return False
    if not clause.joiners.isdisjoint({"@list", "@sequence"}):
        return True
    could_be_item = len(words) == 1 or last.mood in LIMITING or _list_goes_on(later)
    return could_be_item and "," in clause.joiners


def _is_listed(clause: Clause, later: Sequence[Clause], closer: str = "@list") -> bool:
    """Whether the closer joins it to the clause before, or a comma does and the closer is still to come."""
    if closer in clause.joiners:
        return True
    return "," in clause.joiners and _list_goes_on(later, closer)


def _list_goes_on(later: Sequence[Clause], closer: str = "@list") -> bool:
    for clause in later:
        if clause.frames or clause.mood in (Mood.NARRATION, Mood.QUESTION) or "then" in clause.joiners:
            break
        if closer in clause.joiners:
            return True
        if "," not in clause.joiners:
            break
    return False


def _is_embedded(clause: Clause, later: Sequence[Clause]) -> bool:
    """As in "write a script to tag and | publish"."""
    is_joined = "@joiner" in clause.joiners or _is_listed(clause, later)
    return is_joined and not _starts_afresh(clause) and not {"@pause", "then"} <= clause.joiners


def _shares_subject(clause: Clause, last: Clause, later: Sequence[Clause]) -> bool:
    """As in "I'll review and | merge" and "it should build, | test and deploy"."""
    is_joined = not clause.joiners.isdisjoint({"@list", "@sequence"})
    is_next_verb = last.tokens[-1].verb != "" and _is_listed(clause, later)
    if not (is_joined or is_next_verb):
        return False
    if last.parent or last.mood is Mood.HOLD:
        return True
    if last.mood is Mood.QUESTION:
        return any(word.is_base for word in last.tokens[1:])
    return any(_governs(word) and following.is_base for word, following in pairwise(last.tokens))


def _governs(word: Token) -> bool:
    """Whether a bare verb after this word is no order: "should build", "we deploy"."""
    return word.has("@modal", "@person", "@offer", "@report")


def _mood_under_negation(clause: Clause, last: Clause, later: Sequence[Clause]) -> Mood | None:
    """How far a negation reaches: "don't push, merge or tag" bans three things; "don't merge, open a PR" bans one."""
    is_gerund = clause.verb is not None and clause.verb.form is Form.GERUND
    if last.verb and last.verb.form is Form.GERUND and not is_gerund:  # "stop asking and | kill it"
        return None
    if is_gerund or _is_listed(clause, later, "@either"):
        return last.mood
    if "@sequence" in clause.joiners:
        return None
    is_bare = first_without(last.rest, "@it", "@filler", "yet") is END
    if "," in clause.joiners:
        return last.mood if is_bare and _is_bare_series(clause, last, later) else None
    if "@list" not in clause.joiners or not last.verb:
        return None
    return last.mood if is_bare else _doubtful_mood(clause, later)


def _is_bare_series(clause: Clause, last: Clause, later: Sequence[Clause]) -> bool:
    """As in "don't commit, | push, merge": three or more verbs with no objects."""
    next_is_bare = bool(later) and not later[0].rest
    has_third = last.parent is not None or next_is_bare or _list_goes_on(later)
    return has_third and not clause.rest


def _doubtful_mood(clause: Clause, later: Sequence[Clause]) -> Mood | None:
    """In "don't stop the api and | delete the cache" the second verb may be banned, so a risky one is held."""
    is_conditional = bool(later) and later[0].mood is Mood.CONDITION
    if is_conditional or clause.has("@step", "@pr"):
        return None
    return Mood.HOLD if clause.verb and clause.verb.has("@risky") else Mood.ORDER


def _question(clauses: Sequence[Clause]) -> None:
    """A question mark makes a question of "push?", and not of "can you push?" or "push it, ok?"."""
    last = clauses[-1]
    is_check = len(clauses) > 1 and plain(last.tokens) in CUES["tag_question"]
    is_tag = is_check or (not last.verb and last.mood is not Mood.CONDITION)
    if is_tag or last.mood in (Mood.QUESTION, Mood.NARRATION) or any(clause.has("please") for clause in clauses):
        return
    for clause in clauses:
        if clause.mood in (Mood.ORDER, Mood.BAN) and clause.frames.isdisjoint({"@order", "do not"}):
            clause.mood = Mood.QUESTION
