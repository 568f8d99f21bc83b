"""Running the trained model: once on each window, and then briefly for each effect that a window may speak of."""

import math
import threading
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime  # type: ignore[import-untyped]

from lexicon.reader.activities import Activity
from lexicon.reader.features import Passage
from lexicon.reader.pieces import Floats, Pieces
from lexicon.reader.roles import Role
from lexicon.turns import Setting
from policy.effect import Effect

FOLDER = Path(__file__).with_name("model")
WINDOW_GRAPH, EFFECT_GRAPH = "window.onnx", "effect.onnx"

_KEPT_WINDOWS = 128  # a skill's body comes again and again
_FULL = 255  # shares are kept as bytes
_loading = threading.Lock()


class Odds(NamedTuple):
    grants: float
    standing: float  # if it grants
    limits: float
    bans: float  # if it limits


@dataclass(frozen=True, slots=True, eq=False)
class Encoded:
    """What the model made of a window."""

    passage: Passage
    states: np.ndarray
    topics: Floats  # a row of logits for each activity
    shares: np.ndarray  # for each activity, how much each piece speaks for a grant and for a limit

    def odds(self, activity: Activity) -> Odds:
        return _odds(self.topics[activity.number])

    def offset(self, activity: Activity, *, limit: bool) -> int:
        """Where in the user's words the grant or the limit stands."""
        return self.passage.offset(int(self.shares[activity.number, int(limit)].argmax()))


class Model:
    """Safe to share between threads. Each input is run alone, on one thread, so that it always gives the same odds."""

    def __init__(self, folder: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_cpu_mem_arena, options.enable_mem_pattern = False, False
        options.log_severity_level = 3
        self._window, self._effect = (
            onnxruntime.InferenceSession(folder / name, options, ["CPUExecutionProvider"])
            for name in (WINDOW_GRAPH, EFFECT_GRAPH)
        )
        self._pieces = Pieces(folder)
        self.encode = lru_cache(_KEPT_WINDOWS)(self._encode)

    def _encode(self, lead: str, text: str, role: Role, lead_role: Role) -> Encoded:
        passage = Passage(self._pieces, lead, text, role, lead_role)
        inputs: dict[str, np.ndarray] = {
            "vectors": self._pieces.vectors(passage.pieces),
            "roles": passage.roles,
            "cues": passage.cues(),
        }
        states, topics, shares = self._window.run(None, {name: value[None] for name, value in inputs.items()})
        return Encoded(passage, states.astype(np.float16), topics[0], (shares[0] * _FULL).round().astype(np.uint8))

    def ask(self, window: Encoded, effect: Effect, setting: Setting) -> Odds:
        """What the window says of this very effect."""
        question = window.passage.question(effect, setting)
        inputs = {
            "states": window.states.astype(np.float32),
            "topic": window.topics[None, None, question.activity],
            "shares": (window.shares[None, None, question.activity] / _FULL).astype(np.float32),
            "activity": np.array([[question.activity]]),
            "matches": question.matches[None, None],
            "facts": np.concatenate([question.facts, question.gist])[None, None],
        }
        return _odds(self._effect.run(None, inputs)[0][0, 0])


def _odds(logits: Floats) -> Odds:
    return Odds(*((1 + math.tanh(logit / 2)) / 2 for logit in logits.tolist()))


def load_model() -> Model:
    """Raises ValueError if it cannot be loaded."""
    with _loading:
        return _load()


@cache
def _load() -> Model:
    try:
        return Model(FOLDER)
    except Exception as error:  # onnxruntime's errors have no common base
        raise ValueError(f"the reader's model in {FOLDER} cannot be loaded ({error}); install sayso again") from None
