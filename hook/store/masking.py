"""Hiding secrets in text that is logged or reported."""

import re

MASK = "[masked]"
_MARGIN = 2000  # characters: the longest secret that is known only by how it ends

_NAME = r"(?:secret(?!:s(?:how|end)\b)|token|passw(?:or)?d|passphrase|pwd|_pass|"  # `secret:show` names an effect
_NAME += r"api[_-]?key|(?:access|private|account)[_-]?key|_key|_auth)"
_VALUE = r"""(?P<secret>"(?!\$)[^"\n]{1,2000}"|'[^'\n]{1,2000}'|(?![$=<{(\[])[^\s"'&;,)\\]++)"""
_OPTIONS = r"(?: [^\n|;]{0,200}?)??"

_NAME_CUES = "secret token pass pwd key _auth"
_PREFIXES = (
    *("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "xapp-", "sk-", "sk_live_", "sk_test_"),
    *("rk_live_", "rk_test_", "whsec_", "npm_", "pypi-", "hf_", "dop_v1_", "shpat_", "AIza", "ya29.", "SG.", "hvs."),
    *("lin_api_", "sbp_", "dckr_pat_"),
)

# Each pattern hides its `secret` group, or all of its match. Repeats are bounded or possessive, so time stays linear.
# It is tried only on text that holds one of its cue words, since most text holds none and searching is slow.
_PATTERNS = (
    ("-----begin", r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(?s:.*?)(?:-----END [A-Z ]{1,60}-----|\Z)"),
    (
        " ".join(("xox", *_PREFIXES)).lower(),
        rf"(?<![\w-])(?!npm_config_)(?:xox[a-z]-|{'|'.join(map(re.escape, _PREFIXES))})"
        r"(?=[\w.-]{0,80}[\dA-Z])[\w.-]{20,}+",
    ),
    ("akia asia", r"\b(?:AKIA|ASIA)[A-Z0-9]{16}\b"),
    ("eyj", r"(?<![\w-])eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+"),
    ("hooks", r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/(?P<secret>[\w/-]++)"),
    ("telegram", r"api\.telegram\.org/bot(?P<secret>\d++:[\w-]++)"),
    ("://", r"://[^\s/:@]{0,200}:(?P<secret>(?!\$)[^\s/]{1,500})@"),
    (
        "bearer authorization",
        r"(?i)\b(?:bearer|authorization\W{1,5}(?:basic|token|bot|apikey)) +(?P<secret>[\w.~+/=-]{8,}+)",
    ),
    ("authorization", r"(?i)\bauthorization\W{1,5}(?P<secret>[\w.~+/=-]{16,}+)"),
    ("cookie:", r"(?i)\bcookie: *+(?P<secret>[^\n\"']++)"),
    (
        _NAME_CUES,
        rf"(?i){_NAME}(?:_[a-z]{{1,10}})?(?<!_file)(?<!_path)(?<!_name)\\?[\"']? ?[=:] ?(?:\\\")?{_VALUE}",
    ),
    (_NAME_CUES, rf"(?i)(?<!\S)(?:--[a-z-]{{0,30}}|\w{{1,30}}_){_NAME} +(?!-){_VALUE}"),
    ("key= sig= signature=", rf"(?i)[?&](?:key|sig|signature|x-amz-signature)={_VALUE}"),
    ("curl", r"\bcurl\b[^\n|;]{0,300}? (?:-u ?|--user[ =])[\"']?[^\s:]{0,200}:(?P<secret>(?!\$)[^\s\"']++)"),
    ("mysql mariadb", rf"\b(?:mysql|mariadb)\w{{0,10}}{_OPTIONS} -p{_VALUE}"),
    ("sshpass login", rf"\b(?:sshpass|login){_OPTIONS} -p ?{_VALUE}"),
    ("redis-cli secret", rf"\b(?:redis-cli{_OPTIONS} -a|secret set{_OPTIONS} (?:-b|--body))[ =]{_VALUE}"),
    ("password identified", r"(?i)\b(?:password|identified by) '(?P<secret>[^'\n]{1,500})'"),
)
_CUED = [(cue, pattern) for cues, pattern in _PATTERNS for cue in cues.split()]


def mask(text: str) -> str:
    """The text with keys, tokens and passwords replaced. A reference such as `$TOKEN` is no secret and stays."""
    lowered = text.lower()
    for pattern in {pattern: None for cue, pattern in _CUED if cue in lowered}:
        text = re.sub(pattern, _hide, text)
    return text


def excerpt(text: str, length: int) -> str:
    """The masked start of a text. Masking sees more than is kept, so that the cut leaves no half of a secret."""
    masked = mask(text[: length + _MARGIN])
    return masked if len(masked) <= length and len(text) <= length + _MARGIN else f"{masked[:length]}…"


def _hide(match: re.Match[str]) -> str:
    start, end = match.span("secret" if "secret" in match.re.groupindex else 0)
    return match.string[match.start() : start] + MASK + match.string[end : match.end()]
