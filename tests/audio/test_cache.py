import os

import numpy as np

from narrator.audio import cache
from narrator.config.settings import CacheSettings

SOUND = np.linspace(-1, 1, 2**18, dtype=np.float32)  # Half a megabyte on disk


def put(name, moment, **limits):
    cache.put(name, SOUND, CacheSettings(**limits))
    os.utime(cache._path(name), (moment, moment))


def test_the_least_recently_used_goes_first():
    put("old", 1)
    put("newer", 2)
    assert np.allclose(cache.get("old"), SOUND, atol=1e-4)
    put("newest", 3, max_entries=2)
    assert [cache.get(name) is not None for name in ("old", "newer", "newest")] == [True, False, True]


def test_megabytes_bound_it():
    for number in range(5):
        put(str(number), number, max_mb=1.2)
    assert cache.usage() == cache.Usage(entries=2, megabytes=1.0)


def test_a_flipped_byte_is_not_played():
    put("sound", 1)
    content = bytearray(cache._path("sound").read_bytes())
    content[1000] ^= 1
    cache._path("sound").write_bytes(content)
    assert cache.get("sound") is None
