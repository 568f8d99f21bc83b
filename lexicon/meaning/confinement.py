"""Keeping work to some files: "only edit src/", "don't touch anything outside docs/"."""

from dataclasses import replace

from lexicon.cues import CUES
from lexicon.meaning.draft import Draft
from lexicon.meaning.ellipsis import last_spoken_of
from lexicon.meaning.objects import Objects
from lexicon.meaning.said import Said, said_in
from lexicon.meaning.scope import Scope
from lexicon.syntax.clause import Clause, Mood
from policy.kinds import Kind
from policy.statement import NOTHING, Reach, Stance, Statement


def confinement(draft: Draft, said: Said, objects: Objects) -> list[Said]:
    """A ban on the workspace's files, and a standing grant for those that the clause names."""
    paths = _allowed_paths(draft, said, objects)
    if not paths:
        return []
    base = replace(said.statement, acts=draft.vocabulary.acts(["@files"]), rule="only")
    ban = replace(base, stance=Stance.BAN, reach=Reach(paths=frozenset({draft.setting.root})))
    grant = replace(base, stance=Stance.GRANT, reach=Reach(paths=paths), standing=True)
    return [replace(said, statement=statement, confines=True) for statement in (ban, grant)]


def spared_files(draft: Draft, clause: Clause, place: int) -> list[Said]:
    """The files that an exception frees from the ban on edits before it: "except you can keep notes in a.md"."""
    if clause.mood is not Mood.PERMISSION or "@except" not in clause.joiners:
        return []
    bans = [
        one for one in last_spoken_of(draft, place) if not one.grants and one.statement.speaks_of(Kind.WRITE, "edit")
    ]
    objects = draft.text.objects(clause.rest)
    looks = clause.verb is not None and clause.verb.has("@look", "run")
    if looks or not (bans and bans[-1].action and objects.has("@path")):
        return []
    paths = Scope(objects, bans[-1].action, draft.setting, draft.vocabulary, ban=False).paths_in(
        objects.having("@path")
    )
    grant = Statement(Stance.GRANT, draft.vocabulary.acts(["@files"]), Reach(paths=frozenset(paths)), rule="except")
    return [said_in(clause, draft.sentences[place], grant)]


def _allowed_paths(draft: Draft, said: Said, objects: Objects) -> frozenset[str]:
    if said.grants:
        paths = said.statement.reach.paths
        is_plain = not draft.text.document or said.clause.tokens[0].has("only")
        confines = paths and is_plain and _edits_only(said) and not _says_what_for(said.clause, objects)
        return paths if confines else NOTHING
    if said.action and said.action.confines:
        scope = Scope(objects, said.action, draft.setting, draft.vocabulary, ban=False)
        return frozenset(scope.paths_in(objects.having("@path")))
    return NOTHING


def _says_what_for(clause: Clause, objects: Objects) -> bool:
    """In "only write tests for new code" the "only" is about what is tested, and not about which files change."""
    return clause.verb is not None and clause.verb.has(*CUES["authoring"]) and bool(objects.after("for"))


def _edits_only(said: Said) -> bool:
    """As in "only edit src/" and "only src/ may be changed"."""
    clause = said.clause
    edits = clause.verb is not None and clause.verb.has("@change", "work")
    fronted = clause.mood is Mood.PERMISSION and said.sentence.clauses[0].has("only")
    is_sole = fronted or clause.has(*CUES["sole"])
    return edits and is_sole and "why not" not in clause.frames and said.statement.speaks_of(Kind.WRITE, "edit")
