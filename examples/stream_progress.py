"""Watch the summarizer work: python examples/stream_progress.py URL"""

import sys

from reread.workflows import summarizer

request = {"url": sys.argv[1] if len(sys.argv) > 1 else "examples/retries.md"}

# With subgraphs=True, events also come from each part and from its reflection.
for _, mode, event in summarizer.stream(request, stream_mode=["custom", "updates"], subgraphs=True):
    if mode == "custom":
        print(event["progress"], "…")
    elif "assemble" in event:
        print(event["assemble"]["final_doc"])
