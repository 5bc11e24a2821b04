"""How deep each block stands, where a writer's indentation misleads."""

import pytest

from narrator.text.markdown import blocks


@pytest.mark.parametrize(
    ("document", "depths"),
    [
        ("Steps:\n\n1. Build\n\nIt takes a while.\n\n2. Ship\n\nThat is all.", [0, 1, 1, 1, 0]),
        ("1. Build\n- the app\n- the docs\n\n2. Ship", [1, 2, 2, 1]),
        ("1. A leak\n\n**Minor**\n\n2. A typo", [1, 0, 1]),
        ("1. A leak\n\nAnd less serious:\n\n2. A typo", [1, 0, 1]),
        ("1. Build\n\nThen another list.\n\n1. Ship", [1, 0, 1]),
        ("Some steps follow.\n\n0. Prepare\n1. Build", [0, 1, 1]),
    ],
)
def test_text_between_numbered_items_belongs_to_the_one_before_unless_it_is_a_title(document, depths):
    assert [block.depth for block in blocks(document)] == depths
