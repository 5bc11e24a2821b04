"""Respells the words that have two sounds, where espeak picks the wrong one in developers' sentences."""

from narrator.text.rewrite import Rewrite

_VERBS = {"use": "uze", "close": "cloze", "record": "rekord", "separate": "sepper-ate", "present": "prezent"}
_OBJECT = r"(?:the|an?|it|them|this|that|these|those|each|every|all|any|your|my|its)\b"
_ADVERB = r"(?: now| not| still| already| finally| all| both| just| also| then| never)"

say_heteronyms = Rewrite(
    (rf"(?i)(\b(?:is|are|was|were|be|been|go|goes|going|gone|went|it's|isn't){_ADVERB}?) live\b", r"\1 lyve"),
    (r"(?i)\b((?:the|an?|against|with|on|in|to the)) live(?= [a-z])", r"\1 lyve"),
    (r"(?i)\b([a-z]{2,20}s|they) live(?= (?:in|on|at|under|inside|beside|alongside|next|here|there)\b)", r"\1 liv"),
    (
        rf"(?i)(?<!can )(?<!should )(?<!shall )(?<!may )(?<!did )(?<!while )(?<!before )\b(I{_ADVERB}? (?:re-)?)read\b",
        r"\1red",
    ),
    (
        rf"(?i)(^|[.:;!?,] |\b(?:and|or|please|then|both|[a-z]{{2,20}}[^\Wis']s) )({'|'.join(_VERBS)})(?= {_OBJECT})",
        lambda match: match[1] + _VERBS[match[2].lower()],
    ),
)
