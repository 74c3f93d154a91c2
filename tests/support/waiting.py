import time

PATIENCE_SECONDS = 60


def wait_until(condition, patience=PATIENCE_SECONDS):
    """The first truthy value of `condition()`."""
    deadline = time.monotonic() + patience
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Still false after {patience} s: {condition}"
        time.sleep(0.02)
    return value
