"""The local judge for benchmarks: the real one behind a file of its scores, so that tuning is quick."""

import sqlite3
from pathlib import Path

from reread.models.judge import LocalJudge, weights_of
from reread.service.settings import load_settings


class RememberingJudge(LocalJudge):
    """Its models are those of the settings. A file holds the scores of one choice of them."""

    def __init__(self, file: Path) -> None:
        super().__init__(*weights_of(load_settings()[1]), is_required=True)
        self.store = sqlite3.connect(file, isolation_level=None, check_same_thread=False)
        self.store.execute("CREATE TABLE IF NOT EXISTS scores (pair TEXT PRIMARY KEY, score REAL)")

    def classifier(self, *languages: str):
        real = super().classifier

        def entails(premise: str, sentence: str) -> float:
            pair = repr((sorted(set(languages)), premise, sentence))
            if known := self.store.execute("SELECT score FROM scores WHERE pair = ?", [pair]).fetchone():
                return known[0]
            score = real(*languages)(premise, sentence)
            self.store.execute("INSERT OR REPLACE INTO scores VALUES (?, ?)", [pair, score])
            return score

        return entails
