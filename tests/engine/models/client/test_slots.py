import asyncio

import pytest

from tauglich.engine.config.settings import Config
from tauglich.engine.models.client.pool import ModelPool
from tauglich.engine.models.client.slots import Slots
from tauglich.engine.models.conversation import Draft
from tauglich.engine.models.setup.resolve import resolve_model
from tests.support.server import Fail, Say, Server
from tests.support.slot_simulation import share_of_best_throughput
from tests.support.wire import question, spec_at


def clean_reply(slots):
    """One clean reply, while every slot is in use."""
    for _ in range(slots.limit - slots.busy):
        slots.take()
    assert slots.busy >= slots.limit
    slots.saw_clean_reply()
    slots.give_back()


def replies_until_raised(slots, most=2000):
    limit = slots.limit
    for count in range(1, most):
        clean_reply(slots)
        if slots.limit != limit:
            assert slots.limit == limit + 1
            return count
    return None


def test_two_without_evidence():
    slots = Slots()
    assert (slots.limit, slots.busy, slots.reason) == (2, 0, "no evidence yet")
    assert Slots(most=1).limit == 1


def test_each_stretch_of_clean_replies_adds_a_slot_up_to_sixteen():
    slots = Slots()
    assert [replies_until_raised(slots) for _ in range(15)] == [4, 4, *range(4, 16), None]
    assert (slots.limit, slots.reason) == (16, "a stretch of clean replies")


@pytest.mark.parametrize("raised", [0, 1])
def test_slots_that_are_not_used_are_no_evidence(raised):
    slots = Slots()
    for _ in range(raised):
        replies_until_raised(slots)
    for _ in range(slots.busy):
        slots.give_back()
    for _ in range(50):
        slots.take()
        slots.saw_clean_reply()
        slots.give_back()
    assert slots.limit == 2 + raised


def test_slots_that_were_all_in_use_once_are_evidence():
    slots = Slots()
    clean_reply(slots)
    assert slots.busy == 1
    slots.give_back()
    for _ in range(3):
        slots.take()
        slots.saw_clean_reply()
        slots.give_back()
    assert slots.limit == 3


def test_a_first_429_is_not_blamed_on_a_new_slot_and_the_one_left_counts_as_in_use():
    slots = Slots()
    slots.take()
    slots.saw_rate_limit()
    for _ in range(4):
        assert slots.limit == 1
        slots.saw_clean_reply()
    assert slots.limit == 2


@pytest.mark.parametrize(("fixed", "seats"), [(None, 5), (2, 2)])
def test_requests_that_sit_out_a_429_are_replaced_after_a_clean_reply(fixed, seats):
    slots = Slots(fixed=fixed)
    slots.sitting_out += 3
    assert slots.seats == 2
    clean_reply(slots)
    assert slots.seats == seats


def test_a_429_takes_one_slot_but_never_the_last():
    slots, limits = Slots(), []
    slots.saw_server_slots(3)
    slots.on_change = lambda: limits.append(slots.limit)
    for _ in range(4):
        clean_reply(slots)
        slots.saw_rate_limit()
    assert (limits, slots.reason) == ([2, 1], "the endpoint answered 429")
    assert replies_until_raised(slots) == 4


def test_a_slot_that_proves_too_many_is_tried_ever_more_rarely():
    slots, waits = Slots(), []
    for _ in range(6):
        waits.append(replies_until_raised(slots))
        slots.saw_rate_limit()
    assert waits == [4, 32, 64, 128, 256, 256]


@pytest.mark.parametrize(("lasted", "wait"), [(7, 32), (8, 4)])
def test_a_429_is_blamed_on_the_newest_slot_for_two_stretches(lasted, wait):
    slots = Slots(most=3)
    replies_until_raised(slots)
    for _ in range(lasted):
        clean_reply(slots)
    slots.saw_rate_limit()
    assert replies_until_raised(slots) == wait


@pytest.mark.parametrize(
    ("share", "left", "limit"),
    [(1, None, 16), (0.5, 500, 8), (0.51, None, 9), (0.9, 3, 3), (0, 0, 1)],
)
def test_headers_give_the_most_slots_times_the_headroom(share, left, limit):
    slots = Slots()
    slots.saw_headroom(share, left)
    assert (slots.limit, slots.reason) == (limit, f"rate-limit headers show {share:.0%} headroom")
    assert replies_until_raised(slots) is None


def test_after_a_429_headers_only_lower():
    slots = Slots()
    slots.saw_headroom(0.5, None)
    slots.saw_rate_limit()
    for left in (None, 7):
        slots.saw_headroom(1, left)
        assert (slots.limit, slots.reason) == (7, "the endpoint answered 429")
    slots.saw_headroom(0.25, None)
    assert slots.limit == 4


@pytest.mark.parametrize(("count", "limit", "words"), [(1, 1, "1 slot"), (64, 16, "64 slots")])
def test_a_servers_own_count_is_the_limit(count, limit, words):
    slots = Slots()
    slots.saw_server_slots(count)
    assert (slots.limit, slots.reason) == (limit, f"the server has {words}")
    assert replies_until_raised(slots) is None


def test_a_fixed_number_stays():
    slots = Slots(fixed=40)
    slots.saw_rate_limit()
    slots.saw_headroom(0, 0)
    slots.saw_server_slots(1)
    assert (slots.limit, slots.reason) == (40, "fixed by --concurrency")


@pytest.mark.parametrize("latency", [0.05, 0.2, 2])
@pytest.mark.parametrize("pause", [0.25, 1])
def test_the_rule_reaches_four_fifths_of_the_best_throughput(latency, pause):
    assert min(share_of_best_throughput(latency, pause, seed) for seed in range(10)) >= 0.8


async def slots_after(server, count, name="lab/m"):
    spec = spec_at(server.url, name)
    async with ModelPool() as pool:
        await asyncio.gather(
            *(pool.model(spec).complete(question(), Draft()) for _ in range(count))
        )
        return pool.endpoint(spec).slots.limit


async def test_a_server_that_allows_six_serves_five_hundred_without_an_error():
    with Server(lambda seen: Fail(429) if seen.active > 6 else Say("ok", delay=0.02)) as server:
        await slots_after(server, 500)
    assert max(seen.active for seen in server.requests[:4]) <= 2
    assert len(server.requests) < 550


@pytest.mark.parametrize("pattern", ["x-ratelimit-{1}-{0}", "anthropic-ratelimit-{0}-{1}"])
async def test_the_fullest_window_counts(pattern):
    windows = {"requests": (99, 100), "tokens": (2500, 10000)}
    headers = {
        pattern.format(unit, word): number
        for unit, numbers in windows.items()
        for word, number in zip(("remaining", "limit"), numbers, strict=True)
    }
    with Server(Say("ok", headers=headers)) as server:
        assert await slots_after(server, 1) == 4


async def test_llamacpp_is_asked_for_its_slots_once():
    with Server(pages={"/props": {"total_slots": 5}}) as server:
        assert await slots_after(server, 9, "llamacpp/m") == 5
    assert len(server.gets) == 1


async def test_the_embedded_server_has_one_slot_whatever_is_asked():
    async with ModelPool(concurrency=8) as pool:
        small, large = (resolve_model(f"local/smollm2-{n}", Config()) for n in ("135m", "360m"))
        assert pool.endpoint(small) is pool.endpoint(large)
        assert (pool.endpoint(small).slots.limit, pool.endpoint(small).local) == (1, True)
