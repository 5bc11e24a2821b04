"""Whether the rules, which know only English, can read a message."""

import re
from collections import Counter

SAMPLE_CHARS = 4000
NO_ASK = "The agent replied in another language."
ASK = "The agent replied in another language, and asks you something."

_NOT_PROSE = re.compile(r"(?s)```.*?(?:```|\Z)|`[^`\n]*`|\"[^\"\n]{0,80}\"|(?<![!-~])[!-~]*?[/_\\@][!-~]*")
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
# In scripts without spaces, two characters stand for a word.
_WORD = re.compile(rf"[{_UNSPACED}]{{1,2}}|[^\W\d_{_UNSPACED}]+")
FOREIGN_LETTER = re.compile(r"[^\W\d_a-zA-Z\u00aa-\u02ff\u1e00-\u1eff\u2070-\u2bff]")
_ENGLISH = re.compile(
    "the|and|to|of|is|are|it|that|this|with|for|you|your|not|now|have|has|be|been|from|but|or|on|at|by|can|should|would"
    "|what|which|when|there|they|we|done|fixed|added|pass|passed|failed|if|its|were|all|my|does|did|please"
    "|[a-z]{3,}(?:ed|ing)"
)
# Common words of languages in the Latin script that are not also English, or common in code.
_FOREIGN = re.compile(
    "el|la|los|las|que|una|por|para|con|del|se|es|y|en|pero|como|listo|hecho|pruebas|archivo|quieres|ya|todo[s]|ahora"
    "|le|les|des|une|est|et|je|vous|pas|dans|sur|avec|sont|du|au|ce|qui|fait|fichier|tous|mais|ne|de|un|il"
    "|der|das|und|ist|nicht|ich|ein|eine|mit|auf|den|dem|sind|wurde|habe|fertig|erledigt|soll|sie|zu|alle|noch|jetzt"
    "|um|uma|foi|em|da|dos|pronto|feito|testes|arquivo|di|che|non|sono|della|gli|ho|fatto|tutti|questo"
    "|het|een|niet|zijn|ik|voor|klaar|van|och|att|inte|jag|har|og|ikke|det|er|jeg|nie|jest|na|gotowe|czy|jsem|hotovo"
    "|ve|bir|bu|ile|tamam|yang|dan|sudah|tidak|untuk|saya|ini|telah|selesai|ja|ei|ovat|valmis|az|nem|egy|este|sunt"
    "|[a-z]{3,}(?:zione|cion|ungen|keit|lich|iert|mente|lijk)|fehl[a-z]*|fallit[aoi]|fallo|falhou|gagal|mislukt"
)
# A question mark, or a word for "please".
_ASKS = re.compile(r"[?？؟¿]|[請请](?!求)|[まで]すか|ください|주세요|\b(?:por favor|bitte|veuillez|пожалуйста)\b")


def is_english(text: str) -> bool:
    """True also when there are no words to go by."""
    words = _WORD.findall(re.sub(r"['’](?:ve|ll|re|[dmst])\b", "", _prose(text[:SAMPLE_CHARS])).lower())
    counts = Counter(words).items()
    english = sum(count for word, count in counts if _ENGLISH.fullmatch(word))
    other_script = sum(count for word, count in counts if FOREIGN_LETTER.match(word))
    foreign = sum(count for word, count in counts if not word.isascii() or _FOREIGN.fullmatch(word))
    if other_script > len(words) * 0.4:
        return False
    return foreign <= english * 1.5 or foreign < len(words) * 0.15


def asks(text: str) -> bool:
    """Whether a message in any language has a question near its end."""
    return bool(_ASKS.search(_prose(text)[-600:].lower()))


def _prose(text: str) -> str:
    return _NOT_PROSE.sub(" ", text)
