from collections import Counter
from hashlib import sha256

from hypothesis import given
from hypothesis import strategies as st

from workings.classroom.exams.dealing import deal


def pool(size):
    return [(("k", str(k)),) for k in range(size)]


def odd(batch):
    return [values for values in batch if int(values[0][1]) % 2]


def test_the_order_is_the_documented_hash():
    order = sorted(range(9), key=lambda k: sha256(b'["7", "toy/1", 0, [["k", "%d"]]]' % k).digest())
    assert deal(pool(9), 9, salt=("7", "toy/1")) == [(("k", str(k)),) for k in order]


def test_the_seed_matters_and_the_order_of_the_pool_does_not():
    assert deal(pool(50), 20, salt=("1",)) == deal(pool(50)[::-1], 20, salt=("1",))
    assert deal(pool(50), 20, salt=("1",)) != deal(pool(50), 20, salt=("2",))


@given(st.integers(2, 30), st.integers(0, 60))
def test_no_variant_repeats_while_a_fit_one_is_used_less(size, count):
    dealt = deal(pool(size), count, salt=("s",), sift=odd)
    assert len(dealt) == count and odd(dealt) == dealt
    for end in range(count + 1):
        uses = [Counter(dealt[:end])[values] for values in odd(pool(size))]
        assert max(uses) - min(uses) <= 1


@given(st.integers(2, 30), st.integers(0, 40), st.integers(0, 40))
def test_dealing_in_two_runs_is_dealing_in_one(size, first, second):
    earlier = deal(pool(size), first, salt=("s",), sift=odd)
    later = deal(pool(size), second, salt=("s",), earlier=earlier, sift=odd)
    assert earlier + later == deal(pool(size), first + second, salt=("s",), sift=odd)


def test_a_pool_with_nothing_fit_deals_nothing():
    assert deal(pool(1), 3, salt=("s",), sift=odd) == deal([], 3, salt=("s",)) == []
