"""Ready patterns for common secrets, loose enough for misreadings."""

_DIGIT = r"[\dOoIl|SB]"  # or what a digit is taken for
_START, _END = r"(?<![^\W_])", r"(?![^\W_])"
_FIRST_DIGIT = rf"(?={_DIGIT}?\d){_DIGIT}"
_DATE = rf"(?:\d{{4}}-\d\d-\d\d|\d\d?[./-]\d\d?[./-]\d{{4}}){_END}"

READY_PATTERNS = {
    "email": r"(?<![\w.+-])[\w.+-]+ ?[@©®] ?[\w-]+(?:\.\w\S+| ?\. ?[a-z]{2,3}\b\S*)|(?<!\S)\S+@\S+",
    "phone": rf"{_START}(?!{_DATE})\+?\(?{_FIRST_DIGIT}(?:[-./)]? ?(?:[-(] ?)?{_DIGIT}){{6,14}}{_END}",
    "card": rf"{_START}{_FIRST_DIGIT}(?:[-. ]?{_DIGIT}){{12,18}}{_END}",
    "iban": rf"{_START}[A-Z][A-Z01] ?(?:\d{_DIGIT}|{_DIGIT}\d)(?: ?[A-Z\dol|]){{11,30}}{_END}",
    "url": r"(?i:\b(?:h[tl]{2}ps?|ftp) ?[:;.]? ?/[/ ]*|\bwww[.,] ?)\S+"
    r"|(?<![\w@.-])[\w-]+(?:\.[\w-]+)*\.(?:(?:com|org|net|edu|gov|info|io)\b|[a-z]{2,}/)\S*",
}
