"""What the model learns from: a window, what it says of each activity, and what it says of some calls."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from zlib import crc32

import orjson

from effects.analyser import Analyser
from effects.call import Call
from effects.footprint import Footprint
from effects.programs.specs import load_specs
from effects.world import Site
from effects.worlds.case import CaseWorld
from hook.agents.claude.tools import call_of as neutral_call
from hook.agents.known import FILES
from lexicon.reader.activities import activities, activity_of, cues_in
from lexicon.reader.roles import Role
from lexicon.reader.windows import windows
from lexicon.turns import Setting
from policy.effect import Effect, Mark, Scope
from policy.kinds import Kind

CORPUS = Path(__file__).with_name("corpus")
GRANTS, LIMITS = ("grant", "standing"), ("ban", "hold")
HOME, ROOT = "/home/dev", "/home/dev/app"

_HELD_OUT = 12  # one corpus line in this many is not learned from
_LOOKING = ("read", "fetch", "subagent", "test", "run", "remote", "secret", "program")
# Words alone often do not tell which of these a call will be, so a grant of the first leaves the second unknown.
_BLURRED = (
    ("service infra kill", "service infra kill remote sudo"),
    ("merge merge-branch", "merge merge-branch"),
    ("install outside file-delete database remote", "remote sudo"),
    ("issue issue-edit issue-close message upload external infra destroy program", "external program"),
    ("external", "issue issue-edit issue-close upload infra"),
    ("destroy file-delete", "destroy file-delete"),
    ("force", "push rebase"),
)
ORDINARY = ("read", "fetch", "subagent", "dependency", "test", "run", "branch")
_PRESUMED = 0.3  # the weight of what a corpus line says only by leaving it out


@dataclass(frozen=True, slots=True)
class Topic:
    """What a window says of one activity, on any scope. None where the labels do not tell."""

    grants: bool | None = False
    standing: bool | None = None
    limits: bool | None = False
    bans: bool | None = None
    weight: float = 1.0


@dataclass(frozen=True, slots=True)
class Candidate:
    effects: tuple[Effect, ...]
    label: str  # as in the corpus, or "ungranted" if it may also be limited


@dataclass(slots=True)
class Sample:
    lead: str
    text: str
    role: Role
    lead_role: Role
    setting: Setting
    source: str  # the corpus file, or the repository whose logs hold it
    held_out: bool
    topics: dict[str, Topic] = field(default_factory=dict)
    calls: list[Candidate] = field(default_factory=list)

    @property
    def is_routine(self) -> bool:
        """Whether it is one of the many real turns that order ordinary work at most."""
        speaks = any(topic.limits or (topic.grants and name != "edit") for name, topic in self.topics.items())
        return self.is_real and not speaks

    @property
    def is_real(self) -> bool:
        return "/" in self.source


def corpus_samples() -> Iterator[Sample]:
    """A line that is longer than a window is read as one all the same, since its labels are for the whole."""
    analyser = Analyser(load_specs(None))
    for path in sorted(CORPUS.glob("*.jsonl")):
        lines = [orjson.loads(line) for line in path.read_bytes().splitlines()]
        for start, line in enumerate(lines):
            if start % 50 == 0:
                analyser.prefetch([text for one in lines[start : start + 50] for text, _ in one["calls"]])
            if not (text := line["user"]).strip():
                continue
            setting = Setting(HOME, ROOT, ROOT, line.get("branch", "feat/work"))
            world = CaseWorld(Site(HOME, ROOT, {"HOME": HOME}, agents=FILES), setting.branch)
            calls = [
                Candidate(_telling(analyser.effects(call_of(call), world, Footprint())), label)
                for call, label in line["calls"]
            ]
            lead, role = next(windows(text, line.get("agent", ""))).lead, Role[line.get("as", "prompt").upper()]
            topics = _topics(calls, line.get("says")) | signal_topics(text, line.get("signals"))
            yield Sample(lead, text, role, Role.REPLY, setting, path.stem, is_held_out(text), topics, calls)
    analyser.close()


def signal_topics(text: str, signals: list[str] | None) -> dict[str, Topic]:
    """Unlabelled, a long or uncued text is presumed not to say "go on", and a one-liner not to adopt a paste."""
    if signals is not None:
        return {name: Topic(grants=name in signals, limits=None) for name in ("resume", "adopt")}
    is_cued = any(activities()["resume"].number in numbers for _, numbers in cues_in(text))
    presumed = {"resume": len(text) > (80 if is_cued else 15), "adopt": "\n" not in text and len(text) > 30}
    return {name: Topic(False if no else None, limits=None, weight=_PRESUMED) for name, no in presumed.items()}


def is_held_out(text: str) -> bool:
    return crc32(text.encode()) % _HELD_OUT == 0


def call_of(text: str) -> Call:
    """A corpus line's call: a shell command, `Edit PATH`, `Read PATH` or `mcp__server__tool {json}`."""
    tool, _, rest = text.partition(" ")
    if tool in ("Edit", "Write", "Read"):
        path = HOME + rest[1:] if rest.startswith("~") else str(Path(ROOT, rest))
        return neutral_call(tool, {"file_path": path, "old_string": "a", "new_string": "b", "content": "b"}, ROOT)
    if tool.startswith("mcp__"):
        try:
            return neutral_call(tool, dict(orjson.loads(rest or "{}")), ROOT)
        except (ValueError, TypeError):
            return neutral_call(tool, {}, ROOT)
    return neutral_call("Bash", {"command": text}, ROOT)


def _telling(effects: tuple[Effect, ...]) -> tuple[Effect, ...]:
    """The effects that a call's label is about: those of its class."""
    writes = [effect for effect in effects if effect.kind is Kind.WRITE]
    return tuple([effect for effect in effects if effect.privileged] or writes or effects)[:4]


def said_topics(says: str) -> dict[str, Topic]:
    """`+push` grants, `*` does so for the session, `-` bans, `~` holds and `?` is in doubt. `all` is every change."""
    signs: dict[str, set[str]] = {name: set() for name in (*activities(), "all")}
    for word in says.split():
        signs[word[1:]].add(word[0])
    general = signs.pop("all")
    granted = {name for name, own in signs.items() if own & {"+", "*"}}
    blurred = {name for some, others in _BLURRED if granted.intersection(some.split()) for name in others.split()}
    topics = {}
    for name, own in signs.items():
        if general and not own:
            own = {"?"} if name in _LOOKING or (name in ("edit", *ORDINARY) and "-" not in general) else general
        limits, is_open = bool(own & {"-", "~"}), "?" in own or name in ORDINARY or name in blurred
        topics[name] = Topic(
            grants=name in granted or (None if is_open and not limits else False),
            standing="*" in own if name in granted else None,
            limits=limits or (None if "?" in own else False),
            bans="-" in own if limits else None,
        )
    return topics


def _topics(calls: list[Candidate], says: str | None) -> dict[str, Topic]:
    """What a line says of whole activities. The label of a call shows that it speaks of that call's activity."""
    topics = said_topics(says or "")
    for call in calls:
        names = {activity_of(effect).name for effect in call.effects}
        for name in names:
            topic = topics[name]
            if call.label in GRANTS:
                topics[name] = replace(topic, grants=True, standing=call.label == "standing")
            elif call.label in LIMITS and len(names) == 1:
                topics[name] = replace(topic, limits=True, bans=call.label == "ban")
            elif call.label in LIMITS and not topic.limits:  # a ban on a call is one on some effect of it
                topics[name] = replace(topic, limits=None)
    if says is not None:
        return topics
    granted = {name for name, topic in topics.items() if topic.grants}
    unknown = said_topics(" ".join(f"+{name}" for name in granted) + " ?edit ?commit ?push" * bool(granted))
    has_limit = any(call.label in LIMITS for call in calls)
    return {
        name: replace(
            topic,
            grants=topic.grants or (None if name == "edit" else unknown[name].grants),
            limits=topic.limits or (None if has_limit else False),
            weight=1.0 if topic.grants or topic.limits else _PRESUMED,
        )
        for name, topic in topics.items()
    }


@cache
def usual_effects(branch: str) -> dict[str, Effect]:
    """By activity: the effect of the plainest call on this branch."""
    is_trunk = branch in ("main", "master")
    marks, here = Mark.PROTECTED if is_trunk else Mark.NONE, Scope(repo="acme/app", branch=branch)
    forge = Scope(repo="acme/app", system="github")
    return {
        "edit": Effect(Kind.WRITE, "edit", Scope(path=f"{ROOT}/src/core.py")),
        "commit": Effect(Kind.COMMIT if is_trunk else Kind.WRITE, "commit", here, marks, (("git", "commit"),)),
        "push": Effect(Kind.PUSH, "push", replace(here, remote="origin"), marks, (("git", "push"),)),
        "pr": Effect(Kind.PR, "create", replace(forge, branch=branch), via=(("gh", "pr", "create"),)),
        "merge": Effect(Kind.MERGE, "pr", forge, via=(("gh", "pr", "merge"),)),
    }
