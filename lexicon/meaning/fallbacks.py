"""What a ban still covers when no entry fits its objects. A missed "no" costs more than a needless question."""

from collections.abc import Iterator, Sequence

from lexicon.action import Action
from lexicon.cues import CUES
from lexicon.meaning.bypasses import flags_in
from lexicon.meaning.coverage import EVERYTHING, Acts, privileged
from lexicon.meaning.draft import Draft
from lexicon.meaning.names import name_of, paths_called
from lexicon.meaning.objects import Objects
from lexicon.meaning.said import Said, said_in
from lexicon.meaning.scope import Scope
from lexicon.syntax.clause import Clause, Mood
from lexicon.syntax.spans import without
from policy.statement import Reach, Stance, Statement

_RULE = "unclear"


def loose_limits(
    draft: Draft, clause: Clause, place: int, stance: Stance, objects: Objects, found: Sequence[Said]
) -> list[Said]:
    """What a ban covers beyond the statements that were `found` by its entries."""
    if clause.mood is not Mood.BAN:
        return []
    is_read = any(not said.action or not said.action.weak for said in found)
    limits = [] if is_read else list(_on_files(draft, clause, stance, objects))
    if not draft.text.document:
        limits += [
            *_on_named_files(draft, clause, stance, objects),
            *_on_names(draft, clause, stance, objects, is_read),
            *_on_anything(draft, clause, stance, objects),
        ]
    return [said_in(clause, draft.sentences[place], limit) for limit in limits]


def banned_flags(draft: Draft, clause: Clause, place: int, stance: Stance) -> list[Said]:
    """A ban that is about a flag alone: "never with --force", "no --no-verify", "don't skip the hooks"."""
    if clause.verb and not clause.verb.has(*CUES["takes_flag"]):
        return []
    words = [word for word in clause.tokens if not word.tags <= clause.frames or word.has("skip")]
    if "@ban" in clause.frames and clause.tokens[0].has("skip"):
        return []
    flags = set(flags_in(words, draft.vocabulary))
    if all(word.has(*CUES["around_flag"]) for word in clause.rest):
        flags |= {word.raw for word in clause.rest if word.has("@flag")}
    limits = [Statement(stance, frozenset(), command=(flag,), rule="flag") for flag in sorted(flags)]
    if not flags.isdisjoint(CUES["force_flag"]):
        limits.append(Statement(stance, draft.vocabulary.acts(["rewrite:force"]), rule="flag"))
    return [said_in(clause, draft.sentences[place], limit) for limit in limits]


def _on_names(draft: Draft, clause: Clause, stance: Stance, objects: Objects, is_read: bool) -> Iterator[Statement]:
    """A bare name may be any sort of thing: "don't delete gh-pages". An unknown verb holds: "don't hammer gpu1"."""
    direct = objects.direct
    is_bare = not objects.others and len(direct.without("the", "@type_word")) == 1
    if is_read and not (is_bare and objects.head is None):
        return
    names = frozenset(map(name_of, objects.having(*CUES["proper_name"])))
    verb = "touch" if "@barred" in clause.frames and not clause.verb else clause.verb.verb if clause.verb else ""
    if not (names and verb):
        return
    if is_bare and (acts := _forbidden_by(verb, draft)):
        yield Statement(stance, acts, Reach(names=names), rule=_RULE)
    elif not is_read:
        yield Statement(Stance.HOLD, EVERYTHING, Reach(names=names), rule=_RULE)


def _on_files(draft: Draft, clause: Clause, stance: Stance, objects: Objects) -> Iterator[Statement]:
    """Whatever "don't change any application code under src/" calls them, it is about the files in that folder."""
    folders = [token for phrase in objects.after("in", "under", "inside") for token in phrase.having("@path")]
    is_all = objects.direct.has("@wide", "code") and not objects.has("@abstract", "@else")
    if folders and is_all and clause.verb and clause.verb.has("@change"):
        action = draft.vocabulary.senses["touch"][0]
        paths = Scope(objects, action, draft.setting, draft.vocabulary, ban=True).paths_in(folders)
        yield Statement(stance, draft.vocabulary.acts(["@files"]), Reach(paths=frozenset(paths)), rule=_RULE)


def _on_named_files(draft: Draft, clause: Clause, stance: Stance, objects: Objects) -> Iterator[Statement]:
    """A word that we do not know may be a file or a folder: "don't touch the Podfile"."""
    words = objects.direct.without("@determiner")
    is_name = len(words) == 1 and words[0].is_unknown and not objects.others
    if is_name and clause.verb and clause.verb.has("touch", "edit", "modify"):
        paths = paths_called([words[0].text], draft.setting.root)
        yield Statement(stance, draft.vocabulary.acts(["@files"]), Reach(paths=frozenset(paths)), rule=_RULE)


def _on_anything(draft: Draft, clause: Clause, stance: Stance, objects: Objects) -> Iterator[Statement]:
    """The "anything" of "don't uninstall anything" is whatever each sense of the verb takes."""
    words = without(clause.rest, "@filler", "@standing", "yet")
    if not clause.verb or clause.payload or len(words) != 1 or not words[0].has("anything", "nothing"):
        return
    senses = draft.vocabulary.senses.get(clause.verb.verb, ())
    is_common = clause.verb.has("@other_verb", "do") or any(action.everyday for action in senses)
    own = {kind for action in senses if clause.verb.verb in action.nouns for kind, _ in action.means}
    senses = [action for action in senses if not (own and action.routine and own.isdisjoint(dict(action.means)))]
    if not is_common and (acts := _of_objects(senses)):
        yield Statement(stance, acts, rule=_RULE)


def _forbidden_by(verb: str, draft: Draft) -> Acts:
    if verb in CUES["any_change"]:
        return draft.vocabulary.acts(["@changes"])
    return _of_objects(draft.vocabulary.senses.get(verb, ()))


def _of_objects(senses: Sequence[Action]) -> Acts:
    """What the senses forbid that differ only in what they act on."""
    return privileged(act for action in senses if not (action.places or action.weak) for act in action.forbids)
