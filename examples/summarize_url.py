"""Summarize a post: python examples/summarize_url.py URL"""

import sys

import reread

summary = reread.summarize(sys.argv[1] if len(sys.argv) > 1 else "examples/retries.md", words=150)
print(summary.markdown)

for claim in summary.claims:
    print(f"{claim.verdict} by {'+'.join(claim.checked_by)}, from {claim.evidence}: {claim.text}")
