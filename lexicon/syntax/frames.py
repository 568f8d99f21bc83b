"""The words before a verb that set a clause's mood: "please", "don't", "could you", "feel free to"."""

from collections.abc import Sequence

from lexicon.syntax.clause import Clause, Mood
from lexicon.syntax.phrases import Form
from lexicon.syntax.spans import END, any_has, at
from lexicon.syntax.tokens import Token
from lexicon.syntax.typos import corrected
from lexicon.vocabulary import Vocabulary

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
_REQUEST_REACH = 9  # words within which a request comes to its "to"


def take_frames(clause: Clause, vocabulary: Vocabulary, agent: bool) -> int:
    """Read the words before the verb, and return where they end."""
    tokens, frames = clause.tokens, _AGENT_FRAMES if agent else _USER_FRAMES
    for place, token in enumerate(tokens):
        if agent and place == 0 and token.text == "i" and at(tokens, 1).has("@step", "@routine"):
            clause.mood = Mood.OFFER  # "a) I push and open a PR"
            continue
        if _BEFORE_VERB.isdisjoint(token.tags) and not token.text.endswith("ly"):
            if _is_link(clause, place):
                continue
            return place
        following = _next_word(tokens[place + 1 : place + 4])
        leads_verb = corrected(following, vocabulary).form in (Form.BASE, Form.GERUND)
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


def take_request(clause: Clause, body: Sequence[Token], vocabulary: Vocabulary, agent: bool) -> int:
    """Read a request that no frame lists, "could I trouble you to merge", and return its verb's place, or 0."""
    if body[0].is_base and not body[0].has("@wishing"):
        return 0
    place = _first_infinitive(body)
    if not place:
        return 0
    lead_in = body[:place]
    if agent:
        frame = "@offer" if lead_in[-1].has("@necessity") else ""  # "one way is to reset"
    else:
        frame = "@order" if _asks_you(lead_in, vocabulary) else "@permit" if _authorises_you(lead_in) else ""
    if not frame:
        return 0
    clause.mood, clause.frames = (_AGENT_FRAMES if agent else _USER_FRAMES)[frame], frozenset({frame})
    return place + 1


def _is_link(clause: Clause, place: int) -> bool:
    """A word that only leads on: "there is no need to ask", "please to add", "nobody should be pushing", "^ do it"."""
    tokens = clause.tokens
    word, following = tokens[place], at(tokens, place + 1)
    if word.text in ("there", "is"):
        frame = at(tokens, place + 2) if following.text == "is" else following
        return at(tokens, place - (word.text == "is")).text == "there" and frame.text.startswith("no need")
    if word.text == "to":
        return place > 0 and tokens[place - 1].text == "please" and following.is_base
    if word.text == "be":
        return clause.mood is Mood.BAN and following.form is Form.GERUND
    return word.is_symbol and place == 0 and following.is_base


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


def _first_infinitive(body: Sequence[Token]) -> int:
    """The place of the "to" in "... to merge", or 0 if the words before it are denied, reported or past."""
    for place in range(1, min(len(body) - 1, _REQUEST_REACH)):
        if body[place].text == "to" and body[place + 1].is_base:
            return 0 if any(map(_is_remote, body[:place])) else place
    return 0


def _is_remote(word: Token) -> bool:
    """Whether the word moves what follows away from here and now: "never", "said", "if", "wanted"."""
    is_past = word.form is Form.PAST and not word.has("@authorising")
    return is_past or word.has("@ban", "@report", "@unreal")


def _asks_you(lead_in: Sequence[Token], vocabulary: Vocabulary) -> bool:
    """As in "I urge you | to merge"."""
    return lead_in[-1].has("you") and lead_in[0].text.partition(" ")[0] in vocabulary.classes["requesting"]


def _authorises_you(lead_in: Sequence[Token]) -> bool:
    """As in "consider yourself authorised | to merge"."""
    return lead_in[-1].has("@authorising") and any_has(lead_in, "@addressee") and not lead_in[0].has("@question")
