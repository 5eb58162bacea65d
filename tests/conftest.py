import os
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Tests never touch the user's own data. The folder is kept, so a second run finds compiled code.
os.environ.setdefault("PLYWISE_HOME", str(Path(__file__).parent.parent / ".test-home"))

# A shell starts a background job with Ctrl-C ignored, which the commands under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def reference_data():
    """The folder of reference data from other programs, which is no part of the project."""
    folder = os.environ.get("PLYWISE_TEST_DATA")
    if not folder:
        pytest.skip("PLYWISE_TEST_DATA is not set")
    return Path(folder)
