"""How the clauses of a sentence bear on each other: lists under one negation, shared verbs, conditions."""

from collections.abc import Sequence

from lexicon.syntax.clause import DIRECTIVE, GRANTING, Clause, Mood, Sentence
from lexicon.syntax.phrases import Form
from lexicon.syntax.segments import is_base
from lexicon.syntax.tokens import Token, as_name

_LIMITING = (Mood.BAN, Mood.HOLD)


def coordinate(sentence: Sentence, lead: Clause | None, agent: bool) -> None:
    """`lead` introduces the list or the section that the sentence stands in."""
    clauses = sentence.clauses
    last: Clause | None = None
    for place, clause in enumerate(clauses):
        if clause.mood is Mood.CONDITION:
            continue
        if ":" in clause.joiners and place and last and not last.tokens[-1].has("@quote"):
            lead = last
        before = clauses[place - 1] if place else None
        if before and before.mood is Mood.CONDITION and _extends_condition(clause, before):
            before.rest = before.rest + clause.tokens
            clause.mood, clause.rest, clause.parent = Mood.CONDITION, before.rest, before
            continue
        if last and last.mood in DIRECTIVE and clause.mood is Mood.NARRATION:
            added = _name_given(clause, last)
            last.rest = last.rest + added
        if "@except" in clause.joiners and (last or lead):
            _except(clause, last or lead)
        elif (
            not (last and clause.joiners.isdisjoint({":", ";", "("}) and _follow(clause, last, clauses[place + 1 :]))
            and lead
        ):
            _under(clause, lead)
        if clause.rest or clause.verb or clause.frames:
            last = clause
    if len(clauses) > 1 and "@except" in clauses[0].joiners and not lead:
        _except(clauses[0], next((clause for clause in clauses[1:] if clause.mood in _LIMITING), None))
    if (
        len(clauses) > 1
        and sentence.tokens
        and [token.text for token in sentence.tokens if not token.has("@pause")][-1:] == ["then"]
    ):
        clauses[-1].tokens += [
            token for token in sentence.tokens if token.has("@later")
        ]  # "on Thursday, so deploy then"
    _attach_conditions(clauses)
    _share_places(clauses)
    if sentence.asks and not agent:
        _question(clauses)


def _extends_condition(clause: Clause, condition: Clause) -> bool:
    if "@list" not in clause.joiners or "@pause" in clause.joiners or clause.frames:
        return False
    if clause.mood in (Mood.ORDER, Mood.OFFER):
        words = condition.rest
        return any(one.has("@person", "you") and is_base(other) for one, other in zip(words, words[1:], strict=False))
    return True


def _name_given(clause: Clause, last: Clause) -> list[Token]:
    """ "restart it, it's called shop-redis" and "the host is db1" add a name to the clause before."""
    *subject, name = clause.tokens
    if name.has("@url") and subject and subject[-1].has("to", "is", "at") and clause.has("it", "url", "endpoint"):
        return [Token("to", "to", frozenset({"to", "@preposition", "@toward"})), name]
    if len(subject) > 4 or not subject or not subject[-1].has("@called", "is"):
        return []
    if name.has("@host"):
        if not clause.has("@machine", "@database", "it"):
            return []
        return [Token("on", "on", frozenset({"on", "@preposition"})), name]
    named = subject[-1].has("@called") or name.has("@ident", "@path", "@slashed", "@number")
    if named and not clause.has("remote"):
        last.rest = [token for token in last.rest if not token.has("it")]
        last.rest.insert(
            next((place for place, token in enumerate(last.rest) if token.has("@preposition")), len(last.rest)),
            as_name(name),
        )
        return []
    return [as_name(name)] if named else []


def _inherit(clause: Clause, parent: Clause, mood: Mood | None = None) -> None:
    clause.mood, clause.parent = mood or parent.mood, parent
    clause.frames |= parent.frames
    clause.standing |= parent.standing


def _follow(clause: Clause, last: Clause, later: Sequence[Clause]) -> bool:
    """Let a clause with no mood of its own take that of the one before."""
    if last.verb and last.verb.form is Form.PAST and clause.tokens[0].form is Form.PAST and last.mood in DIRECTIVE:
        clause.verb, clause.rest = clause.tokens[0], clause.tokens[1:]  # "get it committed and pushed"
        _inherit(clause, last)
        return True
    if clause.frames or clause.mood not in (Mood.ORDER, Mood.OFFER, Mood.FRAGMENT):
        return False
    afresh = "@turn" in clause.joiners or clause.tokens[0].has("@turn") or clause.has("instead")
    if not clause.verb:
        return not afresh and _share_verb(clause, last, later)
    listed = "@list" in clause.joiners
    in_list = listed or ("," in clause.joiners and _list_goes_on(later))
    if last.embeds and not afresh and (in_list or "@joiner" in clause.joiners) and not _is_own_step(clause):
        _inherit(clause, last, Mood.NARRATION)
        clause.embeds = True
    elif last.mood is Mood.BAN or (last.mood is Mood.HOLD and "@self" not in last.frames):
        return not afresh and _under_negation(clause, last, later)
    elif last.mood in GRANTING:
        _inherit(clause, last)
    elif (
        not afresh
        and _speaks_on(last)
        and (listed or "then" in clause.joiners or "and then" in clause.joiners or (in_list and last.tokens[-1].verb))
    ):
        _inherit(clause, last)
    else:
        return False
    return True


def _is_own_step(clause: Clause) -> bool:
    """ "write a script to tag releases, and commit it": the comma and the routine step end the description."""
    routine = clause.verb is not None and clause.verb.verb in ("commit", "push", "open", "pr")
    return (
        routine
        and ("@pause" in clause.joiners or "then" in clause.joiners)
        and clause.has("it", "@pr", "@changes")
        or ("@pause" in clause.joiners and "then" in clause.joiners)
    )


def _speaks_on(last: Clause) -> bool:
    """Whether a bare verb after this clause shares its subject: "I'll review and merge", "it should build and deploy"."""
    if last.parent or last.mood is Mood.HOLD:
        return True
    words = last.tokens
    if last.mood is Mood.QUESTION:
        return any(map(is_base, words[1:]))
    pairs = zip(words, words[1:], strict=False)
    return any(one.has("@modal", "@person", "@offer", "@report") and is_base(other) for one, other in pairs)


def _list_goes_on(later: Sequence[Clause], closer: str = "@list") -> bool:
    for clause in later:
        if clause.frames or clause.mood in (Mood.NARRATION, Mood.QUESTION) or "then" in clause.joiners:
            break
        if closer in clause.joiners:
            return True
        if "," not in clause.joiners:
            break
    return False


def _under_negation(clause: Clause, last: Clause, later: Sequence[Clause]) -> bool:
    """ "don't push, merge or tag" bans three things; "don't merge, open a PR" bans one."""
    joiners = clause.joiners
    bare = all(token.has("@it", "@filler", "yet") for token in last.rest)
    gerund = clause.verb is not None and clause.verb.form is Form.GERUND
    if "@either" in joiners or gerund or ("," in joiners and _list_goes_on(later, "@either")):
        _inherit(clause, last)
    elif "then" in joiners or "and then" in joiners:
        return False
    elif "@list" in joiners and bare and "," not in joiners and last.verb:
        _inherit(clause, last)
    elif (
        "," in joiners
        and not clause.rest
        and bare
        and (last.parent or _list_goes_on(later) or (later and not later[0].rest))
    ):
        _inherit(clause, last)
    elif (
        "@list" in joiners
        and "," not in joiners
        and last.verb
        and not (later and later[0].mood is Mood.CONDITION)
        and not clause.has("@step", "@pr")
    ):
        _inherit(clause, last, Mood.HOLD if clause.verb and clause.verb.has("@risky") else Mood.ORDER)
    else:
        return False
    return True


def _share_verb(clause: Clause, last: Clause, later: Sequence[Clause]) -> bool:
    """ "restart api and worker": one more object, or one more place, for the same verb."""
    words = [token for token in clause.rest if not token.has("@filler")]
    in_list = "@list" in clause.joiners or "then" in clause.joiners or "and then" in clause.joiners
    in_list = in_list or ("," in clause.joiners and (len(words) == 1 or _list_goes_on(later) or last.mood in _LIMITING))
    if not words or not in_list or last.payload or last.mood not in DIRECTIVE or words[-1].has("@yes", "@no"):
        return False
    _take_verb(clause, last)
    _inherit(clause, last)
    return True


def _take_verb(clause: Clause, last: Clause) -> None:
    purpose = next(
        (
            place
            for place, token in enumerate(clause.rest[:-1])
            if place and token.has("to") and clause.rest[place + 1].has("@other_verb")
        ),
        len(clause.rest),
    )
    clause.rest, clause.payload = clause.rest[:purpose], clause.rest[purpose:]
    cut = max((place for place, token in enumerate(last.rest) if token.has("@preposition")), default=-1)
    own = next((place for place, token in enumerate(clause.rest) if token.has("@preposition")), -1)
    if cut >= 0 and own == 0:
        clause.rest = last.rest[:cut] + clause.rest
    elif cut >= 0 and own < 0 and not clause.rest[0].has("a", "an", "@action_noun"):
        clause.rest = last.rest[: cut + 1] + clause.rest
    clause.verb = last.verb


def _except(clause: Clause, last: Clause | None) -> None:
    """An exception to a ban is a permission, and one to a grant is a ban."""
    if clause.frames or not last or last.mood not in DIRECTIVE or clause.mood is Mood.NARRATION:
        return
    clause.mood = Mood.PERMISSION if last.mood in _LIMITING else Mood.BAN
    clause.parent, clause.frames = last, frozenset({"@except"})


def _under(clause: Clause, lead: Clause) -> None:
    """An item takes the mood of the line that introduces it."""
    clause.standing |= lead.standing
    silent = lead.embeds or "@report" in lead.frames
    if silent and (clause.mood in GRANTING or "@report" in lead.frames):
        clause.mood = Mood.NARRATION
    if (
        clause.frames
        or silent
        or lead.mood not in DIRECTIVE
        or clause.mood not in (Mood.ORDER, Mood.OFFER, Mood.FRAGMENT)
    ):
        return
    complete = (
        lead.verb
        and not lead.verb.has("do")
        and not any(token.has("@plural", "following") for token in lead.rest)
        and lead.rest
    )
    if clause.verb and not (complete and lead.mood in _LIMITING) or "@except" in lead.frames:
        _inherit(clause, lead)
    elif not clause.verb and clause.rest and len(clause.rest) < 8:
        clause.verb = None if lead.verb is None or lead.verb.has("do") else lead.verb
        clause.rest = [*_open_slot(lead.rest if clause.verb else []), *clause.rest]
        _inherit(clause, lead)


def _open_slot(rest: Sequence[Token]) -> list[Token]:
    return [token for token in rest if not token.has("@plural", "following", "the")]


def _attach_conditions(clauses: Sequence[Clause]) -> None:
    """A condition that follows a clause binds it alone; one that comes first binds all that follow."""
    leading: list[Clause] = []
    last: Clause | None = None
    for clause in clauses:
        if clause.mood is not Mood.CONDITION:
            clause.conditions += leading
            last = clause if clause.mood is not Mood.FRAGMENT else last
        elif last and last.mood is Mood.NARRATION and not clause.joiners and "@report" not in last.frames:
            continue  # "I want it to pause when the tab is hidden, and don't commit"
        elif (
            last
            and last.mood in DIRECTIVE
            and (
                clause.joiners <= {",", "@pause"}
                and (not clause.joiners or clause is clauses[-1])
                or clause.has("@not_until", "only if", "only when", "only once", "only after")
                or "@except" in clause.joiners
            )
        ):
            bound: Clause | None = last
            while bound:
                bound.conditions.append(clause)
                bound = (
                    bound.parent
                    if bound.mood in _LIMITING and bound.parent and bound.parent.mood is bound.mood
                    else None
                )
        else:
            leading = [*leading, clause] if not last else [clause]
            last = None
    for clause in clauses:
        clause.standing |= any(condition.standing for condition in clause.conditions)


def _share_places(clauses: Sequence[Clause]) -> None:
    """ "restart api and worker on web1", and "on web1, restart api": the place holds for each."""
    for clause in reversed(clauses):
        parent = clause.parent
        if (
            parent
            and parent.verb
            and clause.verb
            and not parent.rest
            and parent.mood in _LIMITING
            and "@list" in clause.joiners
            and parent in clauses
        ):
            parent.rest = list(clause.rest)  # "don't restart or stop postgres"
        start = next((place for place, token in enumerate(clause.rest) if token.has("@preposition")), -1)
        shares = (
            parent and parent.verb and (parent.verb is clause.verb or (not parent.rest and "@either" in clause.joiners))
        )
        if (
            parent
            and shares
            and start >= 0
            and parent in clauses
            and not any(token.has("@preposition") for token in parent.rest)
        ):
            parent.rest = parent.rest + clause.rest[start:]
    opening: list[Token] = []
    timed: list[Token] = []
    standing = False
    for clause in clauses:
        if clause.mood is Mood.FRAGMENT and not clause.verb:
            opening = clause.rest if clause.rest[:1] and clause.rest[0].has("in", "on", "for") else opening
            standing |= clause.standing
            timed += [token for token in clause.tokens if token.has("@later") and len(clause.tokens) < 4]
        elif clause.mood in DIRECTIVE:
            clause.tokens = clause.tokens + timed
            clause.rest = clause.rest + opening
            clause.standing |= standing


def _question(clauses: Sequence[Clause]) -> None:
    """ "push?" asks; "can you push?" and "push it, ok?" do not."""
    if clauses[-1].mood in (Mood.QUESTION, Mood.NARRATION) or not (
        clauses[-1].verb or clauses[-1].mood is Mood.CONDITION
    ):
        return
    if not any(clause.has("please") for clause in clauses):
        for clause in clauses:
            if (
                clause.mood in (Mood.ORDER, Mood.BAN)
                and "@order" not in clause.frames
                and "do not" not in clause.frames
            ):
                clause.mood = Mood.QUESTION
