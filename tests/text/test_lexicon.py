import pytest

from narrator.errors import NarratorError
from narrator.speech.kokoro.phonemes import phonemize
from narrator.text import lexicon
from narrator.text.speakable import speakable


def load(content):
    lexicon.user_path().parent.mkdir()
    lexicon.user_path().write_bytes(content)
    return lexicon.load_user_lexicon()


def test_no_file_is_no_words():
    assert lexicon.load_user_lexicon() == {}


def test_a_file_is_read_however_it_was_saved():
    content = '\ufeff# Ours\r\nacmectl = "acme control"  \r\n"señal.io " = "signal"\r\n'
    assert load(content.encode()) == {"acmectl": "acme control", "señal.io": "signal"}


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (b"nginx = engine X", "line 1"),
        (b"nginx = 3", "its sound in quotes"),
        (b'node.js = "node"', "quote a dotted word"),
        (b'[words]\nnginx = "x"', r"no \[headings\]"),
        ('a = "b"'.encode("utf-16"), "not UTF-8"),
        (b'a = "%s"' % (b"x" * (lexicon.MAX_ENTRY_CHARS + 1)), "over 200 characters"),
        (b"".join(b'w%d = "x"\n' % n for n in range(lexicon.MAX_ENTRIES + 1)), "over 5,000 entries"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_mistake_is_named_with_the_file(content, why):
    with pytest.raises(NarratorError, match=rf"lexicon\.toml.*{why}"):
        load(content)


@pytest.mark.parametrize(
    ("words", "written", "said"),
    [
        ({"nginx": "en jinx"}, "Restart NGINX.", "Restart en jinx."),
        ({"SQL": "sequel"}, "SQL in sql files", "sequel in sql files"),
        ({"acme": "ack me"}, "`acme_client` and `newAcmeUser`", "ack me client and new ack me User"),
        ({"v8": "vee eight", "c/c": "sea sea"}, "v8 and c/c", "vee eight and sea sea"),
        ({"big co": "the client"}, "Big Co's build", "the client's build"),
        ({"um": ""}, "It um works.", "It works."),
        ({"docker": "ドッカー"}, "Start Docker.", "Start Docker."),
        ({"a.c": r"\1 b"}, "abc", "abc"),
    ],
)
def test_the_users_words_outrank_every_rule(words, written, said):
    assert speakable(written, words) == said


def test_every_shipped_entry_is_used_and_can_be_said():
    for written, said in lexicon.shipped_lexicon().items():
        assert phonemize(speakable(written), "en-us") == phonemize(speakable("x", {"x": said}), "en-us") != "", written
