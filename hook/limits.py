"""The sizes and times past which the hook asks instead of reading on."""

MAX_PAYLOAD = 32 << 20  # bytes in one event
MAX_PROMPT = 400_000  # characters
MAX_LINE = 64 << 20  # bytes in one transcript record
HEAD_LINES = 200  # of a log, that tell whose it is
MAX_FORKS = 20  # transcripts followed back from a fork
MAX_CONVERSATIONS = 24  # held in the worker; the others are read again when they call

PROMPT_LAG = 1.0  # seconds from a prompt's submission in which its record is expected
RECORD_LAG = 0.3  # seconds to wait for any other record that is on its way
PATIENCE = 2.5  # seconds that a call waits for its conversation to be read; the client's deadline comes later


def ends_of(text: str) -> str:
    """The text if it is within the limit on a prompt, and otherwise its start and its end."""
    return text if len(text) <= MAX_PROMPT else f"{text[: MAX_PROMPT // 100]}\n\n{text[-MAX_PROMPT // 100 :]}"
