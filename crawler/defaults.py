"""What the command line needs to know about crawling without loading the crawler."""

# Outside corpora/, which can be rebuilt and so gets deleted.
DEFAULT_STORE = "store/nhk.sqlite"
DEFAULT_DELAY = 1.0
DEFAULT_TIMEOUT = 30.0
