"""Environments, hosts, and the names of what runs on them."""

from collections.abc import Iterable

from effects.programs.environments import canonical_environment
from lexicon.cues import CUES
from lexicon.meaning.facets import files
from lexicon.meaning.names import beside, texts
from lexicon.meaning.objects import Phrase
from lexicon.meaning.scope import Scope
from lexicon.syntax.shapes import host_in
from lexicon.syntax.tokens import Token
from policy.kinds import Kind

_DEV = "dev"


def environments_in(tokens: Iterable[Token]) -> set[str]:
    return {canonical_environment(token.text) for token in tokens if token.has("@environment")}


def environment(scope: Scope) -> None:
    for phrase in scope.objects.phrases:
        if not _is_source(phrase):
            scope.environments |= environments_in(phrase.tokens) or _own_environment(scope, phrase)


def database_environment(scope: Scope) -> None:
    """Here a source counts too: "delete the rows from staging"."""
    scope.environments = environments_in(scope.objects.having("@environment"))
    if not scope.environments and scope.objects.having("@local"):
        mean_this_machine(scope)


def mean_this_machine(scope: Scope) -> None:
    scope.environments = {_DEV, "local", "test"}
    scope.optional.add("environments")


def dev_is_here(scope: Scope) -> None:
    """What runs on this machine seldom says that it is dev."""
    if _DEV in scope.environments:
        scope.optional.add("environments")


def host_anywhere(scope: Scope) -> None:
    _add_hosts(scope, scope.objects.phrases)


def host_as_place(scope: Scope) -> None:
    """As in "on gpu1" and "against db1.example"."""
    _add_hosts(scope, scope.objects.after(*CUES["host_after"]))


def host_after_on(scope: Scope) -> None:
    _add_hosts(scope, scope.objects.after("on"))


def banned_host(scope: Scope) -> None:
    """As in "don't touch gpu1"."""
    if scope.ban:
        host_anywhere(scope)


def plain_host(scope: Scope) -> None:
    """As in "restart nginx on atlas"."""
    for phrase in scope.objects.after("on"):
        if _is_one_name(phrase) and not phrase.has("@global"):
            scope.hosts |= _other_names(scope, phrase)


def machine(scope: Scope) -> None:
    """The object of "ssh to" is a host whatever it looks like."""
    if scope.hosts:
        return
    action, direct = scope.action, scope.objects.direct
    logs_in = any(kind is Kind.REMOTE for kind, _ in action.means or action.forbids)
    takes_host = logs_in and (Kind.UPLOAD, "file") not in action.means
    placed = [phrase for phrase in scope.objects.after(*CUES["machine_after"]) if phrase.tokens]
    may_be_machine = takes_host or direct.has("@machine")
    is_cargo = bool(placed) and direct.has("@it")
    for phrase in [direct] if direct.tokens and may_be_machine and not is_cargo else placed[:1]:
        found = scope.hosts if takes_host and len(phrase.tokens) == 1 else scope.names
        found.update(scope.names_in(phrase.without("@machine", "@path", "@config", "@action_noun")))


def name(scope: Scope) -> None:
    """The direct object, however it looks: "install @types/node"."""
    _add_names(scope, _naming_words(scope), described=_is_described(scope))


def workload(scope: Scope) -> None:
    """The direct object, unless it is the work or the file that is being rolled out: "deploy the fix"."""
    direct = scope.objects.direct
    is_file = direct.has("@path") and not direct.has("@ident")
    words = [token for token in _naming_words(scope) if not token.has("@branchlike", "@work")]
    _add_names(scope, words, described=is_file or _is_described(scope))
    if len(direct.tokens) == 1 and direct.has(*CUES["bare_unit"]) and scope.action.target == "service":
        scope.names |= texts(direct.tokens)


def destination(scope: Scope) -> None:
    """As in "deploy it to frankfurt"."""
    for phrase in scope.objects.after("@toward"):
        if _is_one_name(phrase) and not phrase.has("@sha"):
            scope.contexts |= _other_names(scope, phrase)


def process(scope: Scope) -> None:
    """In "kill 4821" the number is a process. In "kill whatever is on port 3000" it only hints at one."""
    for phrase in scope.objects.phrases:
        found = scope.hints if phrase.preposition or phrase.has("port") else scope.numbers
        found.update(texts(phrase.having("@number")))


def port(scope: Scope) -> None:
    scope.numbers = texts(scope.objects.having("@number"))


def cloud(scope: Scope) -> None:
    """As in "AWS" and "the shop namespace"."""
    scope.systems = scope.names_in(scope.objects.having("@cloud", "@outside_system"))
    for phrase in scope.objects.phrases:
        scope.contexts |= texts(token for token in _containers(phrase) if not token.has("@cloud"))


def recipient(scope: Scope) -> None:
    """In "tell Ana" a name may be a recipient. In "send it to Ana" and "don't tell Ana" it is one."""
    objects = scope.objects
    scope.systems = texts(objects.having(*CUES["chat_system"]))
    scope.names = texts(objects.having("@handle"))
    if scope.names or (scope.ban and objects.has("anyone", "anybody")):
        return
    aimed = [phrase for phrase in objects.after(*CUES["chat_after"]) if scope.names_in(phrase.without("@chat"))]
    found = scope.names if aimed or scope.ban else scope.hints
    for phrase in aimed or [objects.direct]:
        found.update(scope.names_in(phrase.without(*CUES["no_recipient"])))


def outside_system(scope: Scope) -> None:
    scope.systems = scope.names_in(scope.objects.having("@outside_system"))
    scope.numbers = texts(scope.objects.having("@ticket"))


def _own_environment(scope: Scope, phrase: Phrase) -> set[str]:
    """As in "to the beta environment"."""
    words = phrase.without("the", "our")
    is_named = len(words) == 2 and words[1].has("environment", "env") and phrase.preposition is not None
    return scope.names_in(words[:1]) if is_named else set()


def _is_source(phrase: Phrase) -> bool:
    """As "from staging" and "for the staging team" are, and "for staging" is not."""
    is_goal = phrase.after("for") and any(token.has("@environment") for token in phrase.tokens[-1:])
    return phrase.after(*CUES["source_after"]) and not is_goal


def _add_hosts(scope: Scope, phrases: Iterable[Phrase]) -> None:
    for phrase in phrases:
        scope.hosts |= {host_in(token.raw) for token in phrase.having("@host", "@numbered") if not token.has("@bucket")}


def _naming_words(scope: Scope) -> list[Token]:
    def is_taken(token: Token) -> bool:
        is_source = token.has("@program") and scope.objects.direct.has("packages")  # "any apt packages"
        is_value = "=" in token.text and scope.action.target == "database"  # "set paid=1"
        return is_source or is_value or token.text in scope.hosts or token.has("@action_noun", "@trunk", "@migration")

    return [token for token in scope.objects.direct.tokens if token.has("@literal") or not is_taken(token)]


def _is_described(scope: Scope) -> bool:
    """Whether the words before the noun tell what it is about, and not what it is called: "the pricing page"."""
    head = scope.objects.head
    return head is not None and head.has(*CUES["described_thing"]) and not scope.objects.direct.has("@ident")


def _add_names(scope: Scope, words: Iterable[Token], described: bool) -> None:
    """Further phrases may place the target ("in the shop namespace") or name it ("on the api deployment")."""
    (scope.hints if described else scope.names).update(scope.names_in(words))
    for phrase in scope.objects.others:
        if phrase.has("@container_word"):
            scope.contexts |= texts(_containers(phrase))
        elif phrase.has(*CUES["named_workload"]) and not scope.names:
            scope.names = _other_names(scope, phrase)
    if scope.objects.has("@bucket"):
        files.path(scope)


def _containers(phrase: Phrase) -> list[Token]:
    return [token for token in beside(phrase, "@container_word") if not token.has("@environment")]


def _is_one_name(phrase: Phrase) -> bool:
    return len(phrase.tokens) == 1 and not phrase.has("@container_word", *CUES["system"])


def _other_names(scope: Scope, phrase: Phrase) -> set[str]:
    return scope.names_in(token for token in phrase.tokens if host_in(token.raw) not in scope.hosts)
