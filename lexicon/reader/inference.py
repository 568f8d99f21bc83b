"""Running the trained model: once on each window, and then briefly for each effect that a window may speak of."""

import math
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import copy_context
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
import onnxruntime  # type: ignore[import-untyped]

from lexicon.reader.activities import Activity
from lexicon.reader.cache import cached
from lexicon.reader.features import Passage
from lexicon.reader.pieces import SCALES, VECTORS, Floats, Pieces
from lexicon.reader.roles import Role
from lexicon.reader.windows import Window
from lexicon.turns import Setting
from policy.effect import Effect

FOLDER = Path(__file__).with_name("model")
WINDOW_GRAPH, EFFECT_GRAPH = "window.onnx", "effect.onnx"

_KEPT_WINDOWS = 128  # a skill's body comes again and again
_FULL = 255  # shares are kept as bytes
_MOST_THREADS = 4
_Read = TypeVar("_Read")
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
        self._folder = folder
        self._effect = _graph(folder / EFFECT_GRAPH)
        self._window: onnxruntime.InferenceSession | None = None  # slow to load, and not needed for cached windows
        self._pieces = Pieces(folder)
        files = (path.stat() for path in (folder / WINDOW_GRAPH, folder / VECTORS, folder / SCALES))
        builds = [(file.st_ino, file.st_size, file.st_mtime_ns) for file in files]
        self._identity = ascii((builds, onnxruntime.__version__, os.uname().machine)).encode()
        self.encode = lru_cache(_KEPT_WINDOWS)(self._encode)

    def _encode(self, lead: str, text: str, role: Role, lead_role: Role) -> Encoded:
        passage = Passage(self._pieces, lead, text, role, lead_role)
        cues, length = passage.cues(), len(passage.pieces)
        inputs = b"".join(part.tobytes() for part in (passage.pieces, passage.roles, np.packbits(cues > 0)))
        packed = cached(self._identity + inputs, lambda: self._run(passage, cues), f"{lead}\n{text}")
        topics = np.frombuffer(packed, np.float32, len(cues) * len(Odds._fields)).reshape(len(cues), -1)
        shares = np.frombuffer(packed, np.uint8, len(cues) * 2 * length, topics.nbytes).reshape(len(cues), 2, length)
        states = np.frombuffer(packed, np.float16, offset=topics.nbytes + shares.nbytes).reshape(1, length, -1)
        return Encoded(passage, states, topics, shares)

    def _run(self, passage: Passage, cues: Floats) -> bytes:
        """The window's topics, shares and states, one after the other."""
        with _loading, _reporting(self._folder):
            self._window = self._window or _graph(self._folder / WINDOW_GRAPH, pooled=True)
        vectors = self._pieces.vectors(passage.pieces)
        inputs: dict[str, np.ndarray] = {"vectors": vectors, "roles": passage.roles, "cues": cues}
        options = onnxruntime.RunOptions()
        options.add_run_config_entry("memory.enable_memory_arena_shrinkage", "cpu:0")
        states, topics, shares = self._window.run(None, {name: value[None] for name, value in inputs.items()}, options)
        parts = topics, (shares * _FULL).round().astype(np.uint8), states.astype(np.float16)
        return b"".join(part.tobytes() for part in parts)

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


def side_by_side(read: Callable[[Window], _Read], windows: Sequence[Window]) -> list[_Read]:
    """Read many windows on several cores, in the caller's context. The model runs outside the interpreter's lock."""
    if len(windows) < 2:
        return list(map(read, windows))
    from concurrent.futures import ThreadPoolExecutor  # most prompts are one window, and it is slow to import

    context = copy_context()
    with ThreadPoolExecutor(min(_MOST_THREADS, os.cpu_count() or 1)) as pool:
        return list(pool.map(lambda window: context.copy().run(read, window), windows))


def load_model() -> Model:
    """Raises ValueError if it cannot be loaded."""
    with _loading:
        return _load()


@cache
def _load() -> Model:
    with _reporting(FOLDER):
        return Model(FOLDER)


def _graph(path: Path, *, pooled: bool = False) -> onnxruntime.InferenceSession:
    """With `pooled`, the layers reuse each other's memory: fresh pages for each would cost a third of the time."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_cpu_mem_arena, options.enable_mem_pattern = pooled, False
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])


@contextmanager
def _reporting(folder: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # onnxruntime's errors have no common base
        raise ValueError(f"the reader's model in {folder} cannot be loaded ({error}); install sayso again") from None
