"""Hiding secrets in text that is logged or reported."""

import re
from functools import cache

MASK = "[masked]"

_NAME = r"(?:secret(?!:s(?:how|end)\b)|token|passw(?:or)?d|passphrase|pwd|_pass|"  # `secret:show` names an effect
_NAME += r"api[_-]?key|(?:access|private|account)[_-]?key|_key|_auth)"
_VALUE = r"""(?P<secret>"(?!\$)[^"\n]{1,2000}"|'[^'\n]{1,2000}'|(?![$=<{(\[])[^\s"'&;,)\\]++)"""
_OPTIONS = r"(?: [^\n|;]{0,200}?)??"

# Each pattern hides its `secret` group, or all of its match. Repeats are bounded or possessive, so time stays linear.
_PATTERNS = (
    r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(?s:.*?)(?:-----END [A-Z ]{1,60}-----|\Z)",
    r"(?<![\w-])(?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-|xapp-|sk-|[sr]k_(?:live|test)_|whsec_|npm_(?!config_)|pypi-"
    r"|hf_|dop_v1_|shpat_|AIza|ya29\.|SG\.|hvs\.|lin_api_|sbp_|dckr_pat_)(?=[\w.-]{0,80}[\dA-Z])[\w.-]{20,}+",
    r"\b(?:AKIA|ASIA)[A-Z0-9]{16}\b",
    r"(?<![\w-])eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+",
    r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/(?P<secret>[\w/-]++)",
    r"api\.telegram\.org/bot(?P<secret>\d++:[\w-]++)",
    r"://[^\s/:@]{0,200}:(?P<secret>(?!\$)[^\s/]{1,500})@",
    r"(?i)\b(?:bearer|authorization\W{1,5}(?:basic|token|bot|apikey)) +(?P<secret>[\w.~+/=-]{8,}+)",
    r"(?i)\bauthorization\W{1,5}(?P<secret>[\w.~+/=-]{16,}+)",
    r"(?i)\bcookie: *+(?P<secret>[^\n\"']++)",
    rf"(?i){_NAME}(?:_[a-z]{{1,10}})?(?<!_file)(?<!_path)(?<!_name)\\?[\"']? ?[=:] ?(?:\\\")?{_VALUE}",
    rf"(?i)(?<!\S)(?:--[a-z-]{{0,30}}|\w{{1,30}}_){_NAME} +(?!-){_VALUE}",
    rf"(?i)[?&](?:key|sig|signature|x-amz-signature)={_VALUE}",
    r"\bcurl\b[^\n|;]{0,300}? (?:-u ?|--user[ =])[\"']?[^\s:]{0,200}:(?P<secret>(?!\$)[^\s\"']++)",
    rf"\b(?:mysql|mariadb)\w{{0,10}}{_OPTIONS} -p{_VALUE}",
    rf"\b(?:sshpass|login){_OPTIONS} -p ?{_VALUE}",
    rf"\b(?:redis-cli{_OPTIONS} -a|secret set{_OPTIONS} (?:-b|--body))[ =]{_VALUE}",
    r"(?i)\b(?:password|identified by) '(?P<secret>[^'\n]{1,500})'",
)


def mask(text: str) -> str:
    """The text with keys, tokens and passwords replaced. A reference such as `$TOKEN` is no secret and stays."""
    for pattern in _compiled():
        text = pattern.sub(_hide, text)
    return text


@cache
def _compiled() -> list[re.Pattern[str]]:
    return [re.compile(pattern) for pattern in _PATTERNS]


def _hide(match: re.Match[str]) -> str:
    start, end = match.span("secret" if "secret" in match.re.groupindex else 0)
    return match.string[match.start() : start] + MASK + match.string[end : match.end()]
