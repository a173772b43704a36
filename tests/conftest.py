import os

import pytest


@pytest.fixture(scope="session", autouse=True)
def builds_kept_apart(tmp_path_factory):
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))
