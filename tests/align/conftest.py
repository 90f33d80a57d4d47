import pytest

from yasashii import Aligner, read_pairs
from yasashii.sample import SAMPLE


@pytest.fixture(scope="session")
def sample():
    return list(read_pairs(SAMPLE))


@pytest.fixture(scope="session")
def aligner():
    return Aligner()


@pytest.fixture(scope="session", params=["default", "paper"])
def either(request):
    return Aligner(request.param)
