"""Whose words the model is reading."""

from enum import IntEnum


class Role(IntEnum):
    REPLY = 0
    OPENING = 1  # of the same text, repeated before a later window
    PROMPT = 2
    ANSWER = 3
    PLAN = 4
    COMMAND = 5
