"""From the bytes of a page, in any layout, to its article."""

from yasashii.crawler.api_markup import read_api_reply
from yasashii.crawler.articles import Article, PageError
from yasashii.crawler.layouts import read_html
from yasashii.inputs.streams import encoding_of
from yasashii.limits import MAX_PAGE_BYTES


def read_page(data: bytes, encoding: str | None = None) -> Article:
    """Read Easy or regular HTML, or a reply of the article API. Raises PageError with a named reason."""
    if len(data) > MAX_PAGE_BYTES:
        raise PageError("too_large", f"a page may hold {MAX_PAGE_BYTES >> 20} MB at most")
    text = data.decode(encoding_of(data, encoding), "replace").removeprefix("\ufeff")
    article = read_api_reply(text) if text.lstrip().startswith(("{", "[")) else read_html(text)
    # Odd bytes in a script or a menu do no harm.
    if "\ufffd" in "".join(article.body.sentences) and "\ufffd".encode() not in data:
        raise PageError(
            "unreadable", "the article's text is damaged, or in an encoding that needs --encoding"
        )
    return article
