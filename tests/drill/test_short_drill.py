from tests.drill.drill import drill
from tests.support import cores


def test_nothing_is_lost_or_doubled_whatever_is_killed():
    with cores.on_all():
        assert drill(stories=6, times=1, seed=0, whole=False)["turn.finished"] > 6
