"""What a clause grants or forbids by an entry: nothing, if it is about less than the action or is too vague."""

from collections.abc import Iterable

from effects.paths.places import is_named
from lexicon.action import Action
from lexicon.cues import CUES
from lexicon.meaning.objects import Objects
from lexicon.meaning.scope import Scope
from lexicon.meaning.targets import Trait, traits_of
from lexicon.syntax.clause import GRANTING, Clause
from lexicon.syntax.tokens import Token
from policy.kinds import PRIVILEGED, Kind
from policy.naming import pieces
from policy.statement import Act

Acts = frozenset[Act]

EVERYTHING: Acts = frozenset((kind, "") for kind in PRIVILEGED)
_NONE: Acts = frozenset()
_DESTRUCTIVE = frozenset({Kind.DELETE, Kind.DISCARD, Kind.DATABASE, Kind.SECRET, Kind.MESSAGE, Kind.UNKNOWN})


def privileged(acts: Iterable[Act]) -> Acts:
    return frozenset(act for act in acts if act[0] in PRIVILEGED)


def granted(clause: Clause, scope: Scope) -> Acts:
    action, direct = scope.action, scope.objects.direct
    points = action.competes and direct.has("@pointer")
    if action.needs_name and not scope.facets and not (points and _is_checked_by_name(action)):
        return _NONE
    if action.needs_secret and not _names_secret(clause, scope):
        return frozenset(act for act in action.means if act[0] is not Kind.SECRET)
    if _merges_into_unknown(scope):
        return action.means - privileged(action.means)
    if (Kind.MERGE, "") in action.means and _takes_in_a_branch(scope.objects):
        return action.means - {(Kind.MERGE, "")} | {(Kind.MERGE, "branch")}
    if (Kind.UPLOAD, "file") in action.means and _only_fetches(scope.objects):
        return frozenset((kind, "fetch") for kind, _ in action.means if kind is Kind.REMOTE)
    return action.means


def forbidden(clause: Clause, scope: Scope) -> Acts:
    acts = _forbidden(clause, scope)
    if _merges_into_unknown(scope):
        return frozenset({(Kind.WRITE, "merge")}) if acts else acts
    if scope.action.until_work and scope.objects.direct.has("code"):  # an issue may still be opened
        acts = frozenset(act for act in acts if act[0] in (Kind.WRITE, Kind.COMMIT, Kind.OUTSIDE))
    if (Kind.WRITE, "edit") in acts and scope.objects.has("existing"):  # new files may still be made, and committed
        return acts & {(Kind.WRITE, action) for action in ("edit", "remove", "format")}
    return acts


def _forbidden(clause: Clause, scope: Scope) -> Acts:
    action, objects = scope.action, scope.objects
    if action.whole and _is_about_a_part(clause, scope):
        return _NONE
    the_rest = objects.has("@else") and not scope.facets  # "don't change anything else"
    kept_back = "@self" in clause.frames or (clause.mood in GRANTING and not action.keeps)  # "I'll push", "push later"
    if action.until_work:
        qualified = the_rest or kept_back or bool(clause.payload)
        return action.forbids if _is_total(clause, action, objects) and not qualified else _NONE
    if the_rest:
        return privileged(action.forbids)
    if not scope.facets and _is_vague(clause, action, objects):
        return _NONE
    if kept_back:
        return privileged(action.forbids) if action.means else _NONE
    return action.forbids


def _takes_in_a_branch(objects: Objects) -> bool:
    """As "merge main" and "merge from origin" do, which merge no pull request."""
    sources = [*objects.after("from"), *(one for one in objects.after("with") if one.has("@slashed"))]
    return objects.direct.has("@trunk") or (not objects.direct.tokens and bool(sources))


def _merges_into_unknown(scope: Scope) -> bool:
    """With no branch checked out, as in a rule, "merge main" is about unprotected branches."""
    return scope.action.target == "merge" and scope.objects.direct.has("@trunk") and not scope.branches


def is_wide(clause: Clause, objects: Objects, action: Action) -> bool:
    """Whether it is about every target: "install whatever you need", "restart the containers"."""
    traits, direct = traits_of(action), objects.direct
    if objects.refers and direct.has("both"):  # the two that were named
        return False
    if action.wide or any(map(_says_any, (*clause.rest, *clause.payload[:1]))):
        return Trait.ON_BRANCH not in traits or objects.has(*CUES["any_branch"])
    those = action.those_are_all and direct.has("@plural")
    targets = (phrase for phrase in objects.phrases if not phrase.after(*CUES["by_means_of"]))
    plural = those or any(phrase.has("@many") for phrase in targets)
    if any(kind in _DESTRUCTIVE for kind, _ in action.means):
        return plural and Trait.ALL_IF_PLURAL in traits
    by_port = Trait.ALL_ON_PORT in traits and objects.has("port")
    left_open = Trait.ALL_IF_STANDING in traits and clause.standing and not direct.tokens
    return plural or by_port or left_open


def _only_fetches(objects: Objects) -> bool:
    """As "copy the log from web1" does, which sends nothing there."""
    far = [phrase for phrase in objects.phrases if phrase.has("@host", "@numbered", "@bucket")]
    return bool(far) and all(phrase.after("from", "off of") for phrase in far) and not objects.has("there")


def _is_checked_by_name(action: Action) -> bool:
    """Any table would do for a grant that names none, so a bare "drop it" grants nothing."""
    return any(kind is not Kind.DATABASE for kind, _ in action.means)


def _says_any(token: Token) -> bool:
    return token.has("@wide") and not token.has(*CUES["mere_plural"])


def _is_about_a_part(clause: Clause, scope: Scope) -> bool:
    """As "don't commit the logs", "don't push notes.md" and "no migration commits" are."""
    objects, direct = scope.objects, scope.objects.direct
    if direct.has("@path") and not direct.has("@slashed"):
        return True
    if not clause.verb or direct.has(*scope.action.nouns):
        return direct.has("@migration", "@artifact") or any(token.is_unknown for token in direct.tokens)
    return not (objects.refers or scope.facets or direct.has("@work", "@branch"))


def _is_total(clause: Clause, action: Action, objects: Objects) -> bool:
    """As "don't change anything" is, and "no breaking changes" and "what you must not do" are not."""
    if objects.direct.has("this", "that") and objects.direct.has("file"):
        return False
    if not objects.direct.tokens:
        return clause.verb is not None and not clause.verb.has(*CUES["needs_object"])
    return not objects.direct.without(*CUES["total"], *action.objects, *action.nouns)


def _is_vague(clause: Clause, action: Action, objects: Objects) -> bool:
    """Whether a ban with no scope is about something that could not be placed: "don't delete the comment"."""
    traits, direct = traits_of(action), objects.direct
    if Trait.BAN_NEEDS_SCOPE in traits and not action.means:
        return not (direct.has("@changes") and all(kind is Kind.DISCARD for kind, _ in action.forbids))
    particular = not objects.refers or direct.has(*CUES["pronoun"]) or bool(clause.payload or objects.others)
    return Trait.FILES in traits and particular and not direct.has("files", "@changes", "@untracked")


def _names_secret(clause: Clause, scope: Scope) -> bool:
    """As "the token", "API_KEY" and ".env" do. Words that no file was found for may name a variable."""
    if any(_is_secret_word(token, scope) for token in (*clause.rest, *clause.payload)):
        return True
    if scope.paths:
        return any(_is_secret_path(path, scope.setting.home) for path in scope.paths)
    return all(kind is Kind.SECRET for kind, _ in scope.action.means)


def _is_secret_word(token: Token, scope: Scope) -> bool:
    is_variable = token.has("@ident") and not token.has("@path", "@host")
    words = scope.vocabulary.classes["secret"]
    return not words.isdisjoint(pieces(token.text)) if is_variable else token.has("@secret")


def _is_secret_path(path: str, home: str) -> bool:
    name = path.rpartition("/")[2]
    hidden_files = name.startswith(".") and "*" in name
    spellings = {f"{path}/", f"~{path.removeprefix(home)}/"}
    return hidden_files or any(is_named("secret", one) and not is_named("not_secret", one) for one in spellings)
