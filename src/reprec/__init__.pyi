from ._cli.loading import load as load
from .errors import ConfigError as ConfigError
from .errors import DataError as DataError
from .errors import NotFittedError as NotFittedError
from .errors import ReprecError as ReprecError
from .errors import UnknownIdError as UnknownIdError

__version__: str
