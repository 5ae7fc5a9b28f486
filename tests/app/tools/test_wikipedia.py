import time
from concurrent.futures import ThreadPoolExecutor

from reread.environment import Environment
from reread.tools.wikipedia import Wikipedia
from tests.doubles import wikipedia as double


def test_at_most_three_requests_are_under_way():
    under_way, seen = [], []

    class Slow(double.Wikipedia):
        def answer(self, request):
            under_way.append(request)
            seen.append(len(under_way))
            time.sleep(0.3)
            under_way.remove(request)
            super().answer(request)

    with Slow({"Lake": "It is deep."}) as server, ThreadPoolExecutor(6) as pool:
        clients = [Wikipedia(Environment(wikipedia_url=server.api)) for _ in range(6)]
        assert {page.title for page in pool.map(lambda each: each.find("en", "Lake"), clients)} == {"Lake"}
    assert max(seen) <= 3
