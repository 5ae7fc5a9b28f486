"""LangChain documents, handed over in Python or produced by a langchain-community loader."""

import inspect
import logging
import warnings
from collections.abc import Iterable
from pathlib import PurePath
from typing import Any

from reread.graphs.text import one_line
from reread.graphs.values import Article, RereadError, SettingError
from reread.graphs.values.article import MISSING_PAGES
from reread.sources import limits
from reread.sources.addresses import absolute
from reread.sources.errors import refuse_error_page
from reread.sources.extraction import Extraction
from reread.sources.formats import read_text


def read_documents(source: Any) -> Article:
    """One article from a document, or from several that are its pages or parts, in order."""
    is_several = isinstance(source, Iterable) and not hasattr(source, "page_content")
    documents = list(source) if is_several else [source]
    if not all(hasattr(document, "page_content") for document in documents):
        raise SettingError("A source is one post: a web address, a path, an Article or LangChain Documents.")
    if not (documents := [document for document in documents if document.page_content.strip()]):
        raise RereadError("The documents hold no text. Check what the loader returned.")
    limits.BYTES.enforce(sum(len(document.page_content) for document in documents))
    extractions = [_extraction(document) for document in documents]
    whole, metadata = extractions[0], documents[0].metadata
    whole.blocks = [block for extraction in extractions for block in extraction.blocks]
    if extractions[1:]:
        whole.page_text = ""
        whole.warnings = [one for one in whole.warnings if not one.startswith(MISSING_PAGES)]
    whole.title = whole.title or str(metadata.get("title") or "")
    whole.author = whole.author or str(metadata.get("author") or "")
    whole.language = whole.language or str(metadata.get("language") or "")
    name = str(metadata.get("source") or "")
    url = absolute(name, "")
    return whole.finish(url=url, file="" if url else PurePath(name).name)


def _extraction(document: Any) -> Extraction:
    name, page = str(document.metadata.get("source") or ""), document.metadata.get("page")
    if isinstance(page, int):
        from reread.sources.formats.plain import plain_blocks

        # LangChain's PDF loaders count from zero.
        return Extraction(
            [block.but(page=page + 1) for block in plain_blocks(document.page_content, wrapped=True)]
        )
    return read_text(document.page_content, url=absolute(name, ""), name=name)


def load(loader: str, source: str) -> Article:
    """Read `source` with the document loader of that name."""
    # The package warns that it is being sunset, and its web loaders that they lack a user agent and tqdm.
    warnings.filterwarnings("ignore", message=".*(?:langchain.community|pip install tqdm)")
    logging.getLogger("langchain_community.utils.user_agent").setLevel(logging.ERROR)
    from langchain_community import document_loaders

    if loader not in document_loaders.__all__:
        raise SettingError(f"langchain-community has no loader {loader!r}. Try one such as AsyncHtmlLoader.")
    try:
        kind = getattr(document_loaders, loader)
        parameters = inspect.signature(kind).parameters
        takes_a_list = next(iter(parameters), "") in ("urls", "web_paths", "file_paths")
        documents = kind([source] if takes_a_list else source).load()
    except Exception as error:  # a loader may raise anything
        cause = one_line(str(error.__cause__ or error))[:300].rstrip(".")
        raise RereadError(f"{loader} failed: {cause}. Fix that, or read without the loader.") from error
    if not any(document.page_content.strip() for document in documents):
        raise RereadError(f"{loader} returned no text. Read the source without the loader.")
    article = refuse_error_page(read_documents(documents))
    return article.but(warnings=[*article.warnings, f"Read with langchain-community's {loader}."])
