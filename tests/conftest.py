import os
import tempfile

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.configuration import set_hypothesis_home_dir

pytest.register_assert_rewrite("manual", "support")

set_hypothesis_home_dir(os.path.join(tempfile.gettempdir(), f"flowgauge-hypothesis-{os.getuid()}"))
settings.register_profile("seeded", derandomize=True, deadline=None, database=None,
                          suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")
