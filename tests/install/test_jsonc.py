import json
import re
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from narrator.install import hook_entries, planner
from narrator.install.clients import Cursor
from narrator.install.jsonc import Document

GAPS = ["", "", " ", "\n", "\r\n\t", ' /* «a, "b" ] */ ', " // «c: {\n", "/*«*//*«\n*/"]
TEXT = st.text('ab /*"\\,]}é', max_size=6)
VALUES = st.recursive(
    st.none() | st.integers() | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=6,
)
HOOKS = st.dictionaries(st.sampled_from(["Stop", "Start", "Other"]), st.lists(VALUES, max_size=2))
OURS = {event: {"hooks": [{"command": hook_entries._MARK}]} for event in ("Stop", "Start")}


@st.composite
def settings(draw):
    """A settings file with comments and blanks between any two tokens, and its value."""
    value = draw(st.dictionaries(TEXT, VALUES, max_size=2)) | draw(st.fixed_dictionaries({}, optional={"hooks": HOOKS}))
    tokens = re.findall(r'"(?:[^"\\]|\\.)*"|[\w-]+|\S', json.dumps(value))
    return "".join(draw(st.sampled_from(GAPS)) + token for token in [*tokens, ""]), value


def without_empty_hooks(value):
    return {**value, "hooks": {event: entries for event, entries in value.get("hooks", {}).items() if entries}}


@given(settings())
def test_adding_and_removing_hooks_keeps_every_value_and_comment(sample):
    text, value = sample
    assert Document(text).value == value
    installed = hook_entries.with_entries(Document(text), OURS)
    for event, entry in OURS.items():
        assert installed.value["hooks"][event] == [*value.get("hooks", {}).get(event, []), entry]
    assert hook_entries.with_entries(installed, OURS).text == installed.text
    removed = hook_entries.with_entries(installed, {})
    assert without_empty_hooks(removed.value) == without_empty_hooks(value)
    assert removed.text.count("«") == text.count("«")


class TwoHooks(Cursor):
    def entries(self):
        return {event: {"command": hook_entries.command("cursor", False)} for event in OURS}

    def files(self):
        return {}


@given(settings())
def test_uninstall_restores_any_file_byte_for_byte(sample):
    path = Path.home() / ".cursor/hooks.json"
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(sample[0].encode())
    planner.install(TwoHooks()).apply()
    planner.uninstall(TwoHooks()).apply()
    assert [each.read_bytes() for each in path.parent.iterdir()] == [sample[0].encode()]


@given(st.text('{}[]",:/*\\\n a1\ufeff', max_size=20))
def test_any_text_is_a_document_or_an_error_with_a_line(text):
    try:
        document = Document(text)
    except json.JSONDecodeError as error:
        assert 1 <= error.lineno <= text.count("\n") + 1
    else:
        assert document.text.startswith(text)
