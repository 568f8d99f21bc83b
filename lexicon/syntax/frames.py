"""The words before a verb that set a clause's mood: "please", "don't", "could you", "feel free to"."""

from collections.abc import Sequence

from lexicon.syntax.clause import Clause, Mood
from lexicon.syntax.phrases import Form
from lexicon.syntax.spans import END, at
from lexicon.syntax.tokens import Token

# A phrase of several classes has the mood of the first.
_USER_FRAMES = {
    "@permit": Mood.PERMISSION,
    "@ask_first": Mood.HOLD,
    "@ban": Mood.BAN,
    "@order": Mood.ORDER,
    "@suggest": Mood.SUGGESTION,
    "@self": Mood.HOLD,
}
_AGENT_FRAMES = {"@offer": Mood.OFFER, "@ban": Mood.NARRATION, "@permit": Mood.NARRATION, "@order": Mood.OFFER}
_PADDING = ("@filler", "@standing", "@once", "@only", "@later", "@retract", "@yes")
_BEFORE_VERB = frozenset({*_USER_FRAMES, *_AGENT_FRAMES, *_PADDING, "@program", "you"})
_FINAL = frozenset({Mood.BAN, Mood.HOLD, Mood.NARRATION})


def take_frames(clause: Clause, agent: bool) -> int:
    """Read the words before the verb, and return where they end."""
    tokens, frames = clause.tokens, _AGENT_FRAMES if agent else _USER_FRAMES
    for place, token in enumerate(tokens):
        if agent and place == 0 and token.text == "i" and at(tokens, 1).has("@step", "@routine"):
            clause.mood = Mood.OFFER  # "a) I push and open a PR"
            continue
        if _BEFORE_VERB.isdisjoint(token.tags) and not token.text.endswith("ly"):
            if token.text == "be" and clause.mood is Mood.BAN and at(tokens, place + 1).form is Form.GERUND:
                continue  # "nobody should be pushing"
            return place
        following = _next_word(tokens[place + 1 : place + 4])
        leads_verb = following.form in (Form.BASE, Form.GERUND)
        mood = _mood_of(token, frames)
        if token.is_base and not _is_auxiliary(token, mood, following, leads_verb):
            return place
        if mood:
            _add_frame(clause, token, mood)
        elif token.text == "you":
            opens_order = not agent and place == 0 and not clause.joiners and following.has("@step", "make")
            is_addressee = clause.frames or opens_order  # "don't you push", "you push it"
            if not (leads_verb and is_addressee):
                return place
        elif not _is_padding(token, leads_verb):
            return place
    return len(tokens)


def _next_word(tokens: Sequence[Token]) -> Token:
    for token in tokens:
        if token.verb or "@filler" not in token.tags:
            return token
    return END


def _mood_of(token: Token, frames: dict[str, Mood]) -> Mood | None:
    for tag, mood in frames.items():
        if tag in token.tags:
            return mood
    return None


def _is_auxiliary(verb: Token, mood: Mood | None, following: Token, leads_verb: bool) -> bool:
    """Whether a verb only leads to another: "go push" and "stop pushing" do, and "stop deploy" does not."""
    if not leads_verb:
        return False
    if mood is Mood.BAN or verb.has("@keeping"):
        return following.form is Form.GERUND
    return mood is not None or verb.has("@filler", "@program")


def _is_padding(token: Token, leads_verb: bool) -> bool:
    """A program or an unknown adverb is padding only before a verb: "git push", "quietly merge"."""
    if token.has("@program"):
        return leads_verb
    is_adverb = leads_verb and token.text.endswith("ly")
    return is_adverb or token.has(*_PADDING)


def _add_frame(clause: Clause, frame: Token, mood: Mood) -> None:
    """A later frame replaces an earlier one, except that nothing undoes a ban and an order adds nothing."""
    clause.frames |= frame.tags
    if clause.mood in _FINAL:
        if mood is Mood.BAN and "@self" in clause.frames:  # "I will not push" only tells
            clause.mood = Mood.NARRATION
    elif clause.mood is Mood.FRAGMENT or mood is not Mood.ORDER:
        clause.mood = mood
