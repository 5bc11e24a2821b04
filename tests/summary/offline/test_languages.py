import pytest

from narrator.summary.offline import language
from narrator.summary.offline.summarize import summarize

STATEMENTS = [
    "构建失败了，`make test` 有两个错误。",
    "テストは失敗しました。",
    "Сборка не удалась.",
    "Listo. Todas las pruebas pasan.",
    "Die Tests schlagen fehl.",
    "Compilazione fallita.",
    "Đã sửa xong lỗi.",
    "Ich habe den Fehler behoben.\n\n```js\nconst the = it ? is : not // and this is the fix\n```",
]
ASKS = [
    "修好了。要我提交吗？",
    "請重新執行測試。",
    "J'ai corrigé le bug. Voulez-vous un commit ? Je peux aussi attendre.",
    "¿Quieres que lo suba?",
    "هل تريد المتابعة؟",
]


@pytest.mark.parametrize("message", STATEMENTS + ASKS)
def test_another_language_gets_a_notice_and_no_guessed_outcome(message):
    briefing = summarize(message)
    notice = language.ASK if message in ASKS else language.NO_ASK
    assert (briefing.summary, briefing.outcome, briefing.needs_user) == (notice, "answer", message in ASKS)


@pytest.mark.parametrize(
    "message",
    [
        "Done.",
        "42",
        "Renamed José's café module to `cafe`.",
        "Added the label 设置 to the menu.",
        "Segmentation fault.",
    ],
)
def test_english_may_be_terse_or_name_foreign_things(message):
    assert language.is_english(message)
