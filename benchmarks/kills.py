"""`kill -9` at random moments of a batch, while notes are edited: `python -m benchmarks.kills` (Unix)."""

import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.data import print_table
from reread.library.seal import seal_of
from tests.posts import article, prose

POSTS, KILLS = 300, 100


def is_whole(text: str) -> bool:
    seal = seal_of(text)
    return bool(seal and seal.is_intact)


def main(folder: Path) -> None:
    chance, notes, edits = random.Random(0), folder / "notes", dict[Path, str]()
    names = [f"{number}.md" for number in range(POSTS)]
    for name in names:
        post = article(*(prose(5, f"{name} {paragraph}") for paragraph in range(4)), title=f"Post {name}")
        (folder / name).write_text(post.markdown)
    killed, broken, lost = 0, set[Path](), set[Path]()
    for round_ in range(KILLS):
        chance.shuffle(names)
        # Another length each time, so that the notes really are written again.
        command = [
            "summarize",
            *names,
            "-o",
            "notes",
            "-m",
            "offline",
            "-q",
            f"--words={30 + 40 * (round_ % 3)}",
        ]
        with subprocess.Popen(
            [sys.executable, "-m", "reread", *command],
            cwd=folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        ) as process:
            process.stdout.readline()  # saving has begun
            note = chance.choice(sorted(notes.glob("*.md")))
            with note.open("a") as stream:
                stream.write(thought := f"\nMy thought in round {round_}.\n")
            edits[note] = edits.get(note, "") + thought
            time.sleep(chance.uniform(0, 0.6))
            process.kill()
        killed += process.returncode == -9
        texts = {note: note.read_text() for note in notes.glob("*.md")}
        lost |= {note for note, added in edits.items() if not texts[note].endswith(added)}
        broken |= {
            note for note, text in texts.items() if not is_whole(text.removesuffix(edits.get(note, "")))
        }
    print_table(
        ["Kills", "In the middle of a write", "Notes", "Edited", "Half written", "Edits lost"],
        [[killed, len(list(notes.glob(".reread-*"))), len(texts), len(edits), len(broken), len(lost)]],
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
