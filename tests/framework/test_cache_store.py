import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import product
from pathlib import Path

import pytest

from slotwise.artifacts.cache.digest import digest
from slotwise.artifacts.cache.store import Cache
from slotwise.artifacts.files import replacing, write_whole

KEY = digest("key")
FILE = Path("cache/cache.db")


def opened(limit=1 << 30):
    return Cache("cache", limit)


def store(key, value, *limit):
    cache = opened(*limit)
    cache.put(key, value)
    cache.save()


def tamper(statement):
    with closing(sqlite3.connect(FILE)) as database, database:
        database.execute(statement)


def test_a_value_comes_back_at_once_and_to_others_when_saved():
    cache = opened()
    assert cache.get(KEY) is None
    cache.put(KEY, [b"\0", "text", 1.5])
    assert cache.get(KEY) == [b"\0", "text", 1.5]
    cache.save()
    assert opened().get(KEY) == [b"\0", "text", 1.5]


def test_parts_of_a_key_do_not_run_together():
    assert digest("ab", "c") != digest("a", "bc")


@pytest.mark.parametrize(
    "damage",
    [
        lambda: FILE.write_bytes(b""),
        lambda: FILE.write_bytes(b"not a database" * 100),
        lambda: FILE.write_bytes(FILE.read_bytes()[:5000]),
        lambda: FILE.write_bytes(FILE.read_bytes().replace(b"xxx", b"xyx")),
        lambda: FILE.write_bytes(FILE.read_bytes().replace(b"UNIQUE", b"UN(\xff(E")),
        lambda: tamper("UPDATE entries SET entry = NULL"),
        lambda: tamper("UPDATE entries SET entry = 7"),
        lambda: tamper("ALTER TABLE entries RENAME COLUMN entry TO other"),
    ],
)
def test_damage_is_a_miss(damage):
    store(KEY, "x" * 100)
    damage()
    assert opened().get(KEY) is None
    store(KEY, "mended")
    assert opened().get(KEY) == "mended"


def test_an_entry_under_another_key_is_a_miss():
    store(digest("other"), "value")
    tamper(f"UPDATE entries SET key = '{KEY}'")
    assert opened().get(KEY) is None


def test_the_oldest_entries_go_at_the_limit():
    limit = 200_000
    for number in range(200):
        store(digest(str(number)), bytes(4000), limit)
        assert sum(file.stat().st_size for file in FILE.parent.iterdir()) <= limit
    kept = [number for number in range(200) if opened().get(digest(str(number)))]
    assert 30 < len(kept) < 50
    assert kept == list(range(200 - len(kept), 200))


def test_parallel_writers_lose_nothing():
    def churn(writer):
        cache = opened()
        for number in range(50):
            cache.put(digest(f"{writer} {number}"), bytes([writer]) * 20_000)
            cache.save()

    store(KEY, 1)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(churn, range(4)))
    cache = opened()
    for writer, number in product(range(4), range(50)):
        assert cache.get(digest(f"{writer} {number}")) == bytes([writer]) * 20_000


def test_a_cache_that_cannot_be_written_only_misses():
    Path("cache").write_text("a file is in the way")
    store(KEY, 1)
    assert opened().get(KEY) is None


def test_a_file_is_written_whole_or_not_at_all():
    def interrupted():
        with replacing("out/a.bin") as file:
            file.write(b"half")
            raise KeyboardInterrupt

    write_whole("out/a.bin", b"old")
    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert [path.read_bytes() for path in Path("out").iterdir()] == [b"old"]


def test_writing_through_a_link_keeps_the_link():
    Path("link").symlink_to("target")
    write_whole("link", b"new")
    assert Path("link").is_symlink()
    assert Path("target").read_bytes() == b"new"
