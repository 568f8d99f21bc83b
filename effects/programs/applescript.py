"""AppleScript given to `osascript`. It can drive any application, so only a few statements are local work."""

import re
from collections.abc import Sequence

from effects.actor import Actor
from effects.programs.options import parse
from effects.text import hole, known
from policy.effect import Scope
from policy.kinds import Kind

_STRING = re.compile(r'"(?>(?:[^"\\]|\\.)*)"')
_APP = r'app(?:lication)? "([^"]+)"'
_QUIT = re.compile(rf"tell {_APP} to quit|quit {_APP}", re.IGNORECASE)
_APP_BY_PATH = re.compile(r'app(?:lication)? "[^"]*[/:]', re.IGNORECASE)  # telling it anything starts it
_TARGET = r'(?:app(?:lication)?|(?:application\ )?process)\ ""'
_PROPERTY = r"(?:the\ )?(?:name|id|version|title|position|size|bounds|count|frontmost|running)"
# Statements with their strings emptied: a notice, bringing a window forward, and asking where windows are.
_HARMLESS = re.compile(
    rf"""(?:tell\ {_TARGET}(?:\ to\ |$))*
    (?:|end\ tell|activate|beep(?:\ \d+)?|delay\ [\d.]+|set\ frontmost\ to\ true
      |display\ notification\ ""(?:\ (?:with\ title|subtitle|sound\ name)\ "")*
      |(?:get\ |return\ )?\{{?{_PROPERTY}(?:,\ (?:position|size|name))*\}}?
       (?:\ (?:of|every|first|front|windows?|process(?:es)?|app|application|whose|frontmost|is|true|\d+|""))+)""",
    re.VERBOSE | re.IGNORECASE,
)


def read(argv: Sequence[str], actor: Actor) -> str:
    arguments = parse(argv[1:], "-e -l -s")
    code = "\n".join(arguments.values("-e")) or ("" if arguments.operands else actor.stdin or "")
    for line in map(str.strip, code.splitlines() or [hole("script")]):
        if known(line) and (found := _QUIT.fullmatch(line)):
            actor.signal(found[1] or found[2])
        elif _HARMLESS.fullmatch(_STRING.sub('""', line)) and not _APP_BY_PATH.search(line):
            actor.emit(Kind.WRITE, "run", rule="osascript")
        else:
            actor.emit(Kind.EXTERNAL, "run", Scope(system="macos"), rule="osascript")
    return hole("osascript")
