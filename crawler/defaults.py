"""What the command line needs to know about crawling without loading the crawler."""

# Outside corpora/, which can be rebuilt and so gets deleted.
DEFAULT_STORE = "store/nhk.sqlite"
