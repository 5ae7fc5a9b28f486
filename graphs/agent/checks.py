"""An answer's sentences, checked as a summary's are: what the agent read stands for the post."""

import re
from collections.abc import Mapping, Sequence
from functools import cache

from reread.graphs.agent.attribution import spoken_for
from reread.graphs.checking import Checker, criticized
from reread.graphs.checking.lexicon.figures import figures
from reread.graphs.runtime import Judge, Run
from reread.graphs.text import detect_language, joint_language, similarity, split_sentences
from reread.graphs.values import Answer, Article, Block, Claim, Source, Span, distinct, found, worded

_YES_OR_NO = re.compile(r"(?i)(?:yes|no|네|예|아니[요오])(?:[,!]\s*|\.(?!\s?\d)\s*|$)")
_BULLET = re.compile(r"(?m)^[ \t]*(?:[-*•]|\d{1,2}[.)])[ \t]+(?=\S)")


def checked_claims(
    answer: Answer,
    read: Sequence[Source],
    posts: Mapping[str, Article],
    history: Sequence[tuple[str, str]],
    run: Run,
) -> list[Claim]:
    """All of each post counts, since a follow-up may rest on what was read for an earlier question."""
    sentences = _sentences(answer.text)
    if read or posts:
        checker = _checker(answer, read, posts, run.judge)
        checked = [(checker, checker.check(text, _likely(text, answer.language, read))) for text in sentences]
        ids = [source.id for source in read]
        claims = criticized(
            checked, run, answer.language, question=answer.question, history=history, read=ids
        )
    else:
        claims = [
            Claim(text=text, evidence=[], verdict="doubtful", checked_by=[], findings=[found("no_source")])
            for text in sentences
        ]
    return distinct([claim.but(reason=worded(claim.findings, answer.language, "source")) for claim in claims])


class AnswerChecker(Checker):
    fewest_words = 3  # an answer of two is most often a name

    def __init__(
        self, answer: str, read: Sequence[Source], post: Article | None = None, judge: Judge | None = None
    ) -> None:
        post = post or Article(title="", blocks=[])
        pages = [source for source in read if source.id not in post.by_id]
        blocks = [Block(id=page.id, kind="paragraph", text=page.text, markdown="") for page in pages]
        # A name or a number that was copied from a source is in that source's language.
        if any(answer in block.text for block in post.blocks):
            language = post.language
        else:
            language = detect_language(
                next((p.text for p in pages if answer in p.text), answer), post.language
            )
        usual = [post.language] * bool(post.blocks)
        languages = usual + [detect_language(page.text, *usual or [language]) for page in pages if page.url]
        together = post.but(
            title=". ".join(dict.fromkeys(filter(None, [post.title, *(page.title for page in pages)]))),
            language=language if language in languages or not languages else languages[0],
            blocks=[*blocks, *post.blocks],
        )
        super().__init__(together, language, judge)

    def check(self, text: str, evidence: Sequence[str | Span] = (), *, is_trusted: bool = False) -> Claim:
        """A yes or no at its start is left to the critic, which alone sees the question."""
        statement = _statement(text)
        claim = super().check(statement or text, evidence, is_trusted=is_trusted).but(text=text)
        if not statement:
            return claim.ruled("doubtful", found("yes_or_no")).but(checked_by=[])
        return claim.ruled("supported", found("agrees")) if claim.is_copy and statement != text else claim


class SeveralPostsChecker(AnswerChecker):
    """A sentence that speaks for one post is held to that one, whatever the others say."""

    def __init__(
        self, answer: Answer, read: Sequence[Source], posts: Mapping[str, Article], judge: Judge | None
    ) -> None:
        pages = [source for source in read if not source.is_block]
        super().__init__(answer.text, pages, _as_one(posts, answer.language), judge)

        @cache
        def checker_of(keys: tuple[str, ...]) -> AnswerChecker:
            some = {key: posts[key] for key in keys}
            return AnswerChecker(answer.text, pages, _as_one(some, answer.language), judge)

        self._checker_of, self._posts, self._written_in = checker_of, posts, answer.language

    def check(self, text: str, evidence: Sequence[str | Span] = (), *, is_trusted: bool = False) -> Claim:
        checker = self._checker_of(spoken_for(text, self._posts, self._written_in))
        return checker.check(text, evidence, is_trusted=is_trusted)


def _checker(
    answer: Answer, read: Sequence[Source], posts: Mapping[str, Article], judge: Judge | None
) -> Checker:
    if any(posts.keys()):
        return SeveralPostsChecker(answer, read, posts, judge)
    return AnswerChecker(answer.text, read, posts.get(""), judge)


def _as_one(posts: Mapping[str, Article], language: str) -> Article:
    """A sentence may compare two posts."""
    return Article(
        title=". ".join(
            f"Post {key[1:]} ({key}): {post.title}" for key, post in posts.items() if key[0] == "p"
        ),
        language=joint_language((post.language for post in posts.values()), language),
        blocks=[block for post in posts.values() for block in post.blocks],
    )


def _sentences(text: str) -> list[str]:
    """A yes or no stays with the sentence that explains it."""
    first, *rest = split_sentences(_BULLET.sub("", text)) or [text]
    return [f"{first} {rest[0]}", *rest[1:]] if rest and _YES_OR_NO.fullmatch(first) else [first, *rest]


def _statement(sentence: str) -> str:
    return sentence[reply.end() :] if (reply := _YES_OR_NO.match(sentence)) else sentence


def _likely(sentence: str, language: str, sources: Sequence[Source]) -> list[str]:
    """Evidence that shares too few words with the sentence for the checker to find it unaided.

    That is the latest source of a bare name or number, and a tool's result that it draws on.
    """
    if not (statement := _statement(sentence).rstrip(".")):
        return []
    bare = re.compile(rf"(?i)(?<!\w){re.escape(statement)}(?![A-Za-z0-9])")
    results = [source for source in sources if not (source.url or source.is_block)]
    stated = figures(statement, language)
    used = [
        result.id
        for result in results
        if similarity(statement, result.text)
        or any(
            one.equals(given) or one.rounds(given) for one in stated for given in figures(result.text, "en")
        )
    ]
    return [source.id for source in sources if bare.search(source.text)][-1:] + used
