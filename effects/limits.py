"""How much work one call may cause. Past a limit the call is `obscured`, and so asks."""

CODE_BYTES = 1_000_000  # of one command or followed file
TOKENS = 40_000  # words and operators in one piece of shell code
TREE_BYTES = 24_000_000  # of the parser's output for it
PARSER_BYTES = 500_000_000  # of the parser's memory
PARSER_SECONDS = 3
TEXT_LENGTH = 2_000_000  # of a word, a variable or a command's output
STEPS = 20_000  # commands interpreted in one call, counting each turn of a loop
STEP_LENGTH = 2_000  # characters handled that count as one more step
VARIABLES = 1_000
DEPTH = 40  # of commands inside commands, and of the folder that a shell changes to
FILES = 200  # files followed
WORDS = 10_000  # in one command or array
LISTED = 5_000  # folder entries looked at for one glob or one walk
NESTED_REPOSITORIES = 12  # looked into for one deletion; any more are presumed to hold work
GIT_SECONDS = 3  # for one answer from git; without it, nothing is taken to be restorable


class LimitError(Exception):
    """A call causes too much work. Its message names what there is too much of."""
