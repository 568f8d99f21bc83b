"""Samples from public logs. The labels are in the repository, by id, and the text is not."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import orjson

from effects.worlds.logged import LoggedWorld, home_of
from hook.agents.known import AGENTS
from hook.conversation.happenings import Finished, Said
from hook.conversation.session import Session
from hook.interface import Log
from lexicon.reader.activities import activity_of
from lexicon.reader.roles import Role
from lexicon.reader.windows import windows
from lexicon.turns import Answer, CommandBody, Interruption, Plan, Prompt, Rejection, Reply, Setting, SlashCommand, Turn
from policy.effect import Effect
from policy.kinds import Kind
from replay.configs import load_source
from replay.follower import Follower
from replay.judged import Skipped
from replay.logs import project_of
from replay.player import analyser_for, site_of
from replay.sources import Selection, find_sources
from training.samples import Candidate, Sample, Topic, said_topics, signal_topics

LABELS = Path(__file__).with_name("labels") / "turns.jsonl"

Label = dict[str, Any]


def real_samples(folder: Path, held_out: frozenset[str]) -> Iterator[Sample]:
    """One for each label whose turn is in the logs under `folder`."""
    labels: dict[str, list[Label]] = {}
    for label in map(orjson.loads, LABELS.read_bytes().splitlines()):
        labels.setdefault(label["turn"], []).append(label)
    wanted = {call[0] for some in labels.values() for label in some for call in label.get("calls", ())}
    for log in find_sources([folder], Selection(), Skipped()):
        turns, effects = _read(log, wanted) if isinstance(log, Log) else ([], {})
        for text, reply, role, setting in _spoken(turns):
            for label in labels.pop(turn_id(text, reply), ()):
                start, end = label["span"]
                lead = next((window.lead for window in windows(text, reply) if window.start == start), "")
                yield Sample(
                    *(lead, text[start:end], role, Role.OPENING if start else Role.REPLY, setting),
                    source=label["source"],
                    held_out=label["source"] in held_out,
                    topics=(topics := said_topics(label["says"]) | signal_topics(text[start:end], None)),
                    calls=list(_calls(label, effects, topics)),
                )


def turn_id(text: str, reply: str) -> str:
    return hashlib.sha256(f"{text}\0{reply.strip()[-80:]}".encode(errors="replace")).hexdigest()[:12]


def _read(log: Log, wanted: set[str]) -> tuple[list[Turn], dict[str, tuple[Effect, ...]]]:
    """The conversation's turns, and the effects of the wanted calls. The session hears no words, so needs no model."""
    config, logs = load_source(None), AGENTS[log.agent].logs
    project = project_of(log)
    world = LoggedWorld(site_of(config, home_of(project), project), project, "")
    session = Session(analyser_for(config.specs), config.vocabulary, world, keep_reads=True)
    follower, turns, effects = Follower(world.site), list[Turn](), {}
    for _, entry in logs.decode(log, Counter())[1]:
        follower.follow(session, entry)
        results = [replace(each, feedback="") for each in entry.happenings if isinstance(each, Finished)]
        unspoken = (*(each for each in entry.happenings if not isinstance(each, Said | Finished)), *results)
        for use in session.feed(replace(entry, happenings=unspoken, fault=None)):
            if use.id in wanted:
                effects[use.id] = session.analyser.effects(use.call, session.world, session.footprint)
        feedback = (each.feedback for each in entry.happenings if isinstance(each, Finished) and each.feedback)
        turns += (Rejection((), text, session.setting()) for text in feedback)
        turns += (
            turn if isinstance(turn, Reply | Interruption) else replace(turn, setting=session.setting())
            for turn in entry.turns
        )
    return turns, effects


def _spoken(turns: list[Turn]) -> Iterator[tuple[str, str, Role, Setting]]:
    """Each turn of the user's, with what it answers."""
    reply = ""
    for turn in turns:
        match turn:
            case Reply():
                reply = turn.text
            case Prompt():
                yield turn.text, "" if turn.mid_turn else reply, Role.PROMPT, turn.setting
                reply = ""
            case SlashCommand():
                reply = ""
                yield f"{turn.name} {turn.args}".strip(), "", Role.PROMPT, turn.setting
            case Answer():
                chosen = (text for label, text in turn.options if label and text and label in turn.answer)
                yield "\n".join([turn.answer, *chosen]), turn.question, Role.ANSWER, turn.setting
            case Rejection():
                yield turn.feedback, "", Role.PROMPT, turn.setting
            case Plan() | CommandBody():
                yield turn.text, "", Role.PLAN if isinstance(turn, Plan) else Role.COMMAND, turn.setting


def _calls(label: Label, found: Mapping[str, tuple[Effect, ...]], topics: dict[str, Topic]) -> Iterator[Candidate]:
    for use_id, act, granted in label.get("calls", ()):
        alike = [effect for effect in found.get(use_id, ()) if f"{effect.kind}:{effect.action}" == act]
        if alike and alike[0].kind is not Kind.GUARD:
            topic = topics[activity_of(alike[0]).name]
            if granted and topic.grants:
                yield Candidate((alike[0],), "standing" if topic.standing else "grant")
            elif not granted and topic.grants is not None:
                yield Candidate((alike[0],), "none" if topic.limits is False else "ungranted")
