from .errors import InputError as InputError
from .errors import YasashiiError as YasashiiError
from .records import Alignment as Alignment
from .records import Pair as Pair
from .version import __version__ as __version__
