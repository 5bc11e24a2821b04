import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import pronunciation
from narrator.speech.kokoro.phonemes import phonemize
from narrator.text.readable import readable
from narrator.text.speakable import MAX_WORD_CHARS, speakable


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("See `src/auth/session.py:42`.", "See session dot py line 42."),
        ("`get_user_by_id` and `fetchUserName()`", "get user by id and fetch User Name"),
        ("Use `--dry-run`, `-rf` or `-j4`.", "Use dry-run, dash R F or dash J 4."),
        ("Python >=3.11 and v2.10.1", "Python 3 point 11 or later and version 2 point 10 point 1"),
        ("It took ~30s, not 2m15s.", "It took about 30 seconds, not 2 minutes 15 seconds."),
        ("A 5s timeout", "A 5 second timeout"),
        ("It costs $12/month or ~$1.5k/yr.", "It costs 12 dollars per month or about 1.5 thousand dollars per year."),
        ("About 5/day, w/ retries", "About 5 per day, with retries"),
        ("12/14 tests pass.", "12 of 14 tests pass."),
        ("queued -> running → done", "queued to running to done"),
        ("`x != 3 && !done`", "x does not equal 3 and not done"),
        ("`x ** 2` and `[]string`", "x squared and slice of string"),
        (
            "`a || b`, `f(a, c)` and `a.out` need a `&&` check.",
            "eigh or b, f eigh, c, and eigh dot out need a and check.",
        ),
        ("Compare `9f614186` and `9f6145de`.", "Compare some hashes."),
        ("Press ^C when `used / limit` is 1.", "Press control C when used divided by limit is 1."),
        ("It gave a 404 for 404 files.", "It gave a 4 oh 4 for 404 files."),
        ("Due 3 Mar, or 2027-06-01.", "Due March 3rd, or June 1st, 20 27."),
        ("See https://github.com/acme/shop/pull/12.", "See PR 12."),
        ("It came from commit `a3f9c2e81b7d`.", "It came from a commit."),
        ("Created empty commit `a3f9c2e81b7d`.", "Created empty commit."),
        ("Bumped `github.com/acme/shop`.", "Bumped acme shop."),
        ("Skip `refs/changes/` too.", "Skip refs changes too."),
        ("`datetime` and `urlparse` in the database", "date time and url parse in the database"),
        ("**Done** ✅ 🎉 :rocket:", "Done"),
        ("Build ❌", "Build failed"),
        ("Tap the ✖ button, or a green ✓.", "Tap the cross button, or a green check mark."),
        ("Now select **Export**, or run SELECT * again.", "Now select Export, or run select star again."),
        ("It costs ₹900, ¥300 or ₱2M.", "It costs 900 rupees, 300 yen or 2 million pesos."),
        ("It runs on Python 3.12/3.13.", "It runs on Python 3 point 12 and 3 point 13."),
        ("On Android 12/14 tests pass.", "On Android 12 of 14 tests pass."),
        ("It is due 9/30, and runs on 3/8 shards.", "It is due 9 30, and runs on 3 of 8 shards."),
        ("Pass `limit=...` first.", "Pass limit equals something first."),
        ("Copy the `* Try:` block, not `w × h`.", "Copy the Try: block, not w times h."),
        ("It links `libzstd` and draws 20mA.", "It links lib Z S T D and draws 20 milliamps."),
        ("Open Tue–Sat from Oct. 2028 until Q2 2029.", "Open Tuesday to Saturday from October 20 28 until Q 2 20 29."),
        ("It ignores `**/*.log`, `tmp_*` and `*.bak` files.", "It ignores star dot log, temp star and dot bak files."),
        ("Stopped `i-0a1b2c3d4e5f60718`.", "Stopped an instance."),
        (
            "It costs $0.04/GB/month or $3/MTok.",
            "It costs 4 cents per gigabyte per month or 3 dollars per million tokens.",
        ),
        ("Use `yyyy-MM-dd`, not `MM/DD/YY`.", "Use year month day, not month day year."),
        ("It fails at `Cart.cs(58,9)`.", "It fails at Cart dot cs line 58."),
        ("It opens `docs-<branch>.acme.dev`.", "It opens docs-branch dot acme dot dev."),
        ("It renders `<Badge>new</Badge>`.", "It renders Badge new."),
        ("It draws 9µA at 1.8V.", "It draws 9 microamps at 1.8 volts."),
        ("It renders 1920x1080, not 720p.", "It renders 19 20 by 10 80, not 7 20 P."),
        ("It moved from us-west-2 to ap-south-1.", "It moved from U S west 2 to A.P south 1."),
        ("It takes `&str`, not `String`.", "It takes string slice, not String."),
        ("Call `t.Fatalf` with `appsettings`.", "Call t dot Fatal F with app settings."),
        ("See `core.clj:31`.", "See core dot clj line 31."),
        ("# Result\n\n- One\n- Two\n\n```sh\nrm -rf build\n```\n\nThe end.", "Result. One. Two. The end."),
        ("The title is 你好 now.", "The title is now."),
        ("```\ncode alone\n```", ""),
        ("🎉 --- ***", ""),
    ],
)
def test_it_is_said_as_a_developer_would(written, said):
    assert speakable(written) == said


@pytest.mark.parametrize(("sentence", "expected"), pronunciation.cases(pronunciation.SENTENCES))
def test_the_phonemes_are_right(sentence, expected):
    assert not pronunciation.faults(expected, speakable(sentence))


@pytest.mark.parametrize(
    ("words", "expected"),
    [("It is read-only.", "reed only"), ("See a underscore b.", "see"), ("It gave a 404.", "four oh four")],
)
def test_the_phoneme_check_can_fail(words, expected):
    assert pronunciation.faults(expected, words)


def test_another_language_keeps_its_words_and_numbers():
    said = speakable("Arreglé `src/app/main.py` → 3/4 pruebas ✅, 250ms.", language="es")
    assert said.startswith("Arreglé main.py") and "250ms" in said
    assert not re.search(r"\b(?:dot|to|of|milliseconds)\b|[→✅`]", said)
    assert speakable("测试通过。", language="cmn") == "测试通过。"


def test_a_summary_shows_names_in_their_own_spelling():
    assert readable("I fixed **`get_user`** in [it](src/a.py) and `src/db/pool.py:7`.") == (
        "I fixed get_user in it and pool.py:7."
    )


PIECES = [
    *"`*_#~[]()<>|/\\.:-$%@=&!?'\" \n",
    "a",
    "B",
    "7",
    "0.5",
    "ms",
    "src",
    "py",
    "http://",
    "→",
    "✅",
    "中",
    "k8s",
]
MARKUP = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)


@given(st.one_of(st.text(), MARKUP))
def test_any_text_gives_only_words_and_pauses(text):
    said = speakable(text)
    assert not re.search(r"[^\w .,;:!?'-]|_|[\u3400-\u9fff]", said)
    assert all(len(word) <= MAX_WORD_CHARS for word in re.findall(r"\w+", said))


@given(MARKUP)
def test_whatever_is_left_to_say_has_phonemes(text):
    assert bool(said := speakable(text)) == bool(phonemize(said, "en-us"))
