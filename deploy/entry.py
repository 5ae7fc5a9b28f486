"""The graphs as Aegra loads them. A worker that would be unsafe does not start."""

import os

from aegra_api.core.auth_middleware import get_auth_instance

from reread.workflows import agent, merge, parent, search, summarizer

__all__ = ["agent", "merge", "parent", "search", "summarizer"]

# When the authentication module does not load, Aegra logs it and lets everyone in.
if get_auth_instance() is None:
    raise RuntimeError("Authentication did not load. Set REREAD_TOKEN, and check `auth` in aegra.json.")

# Aegra does not tell a graph that its input came from a request.
os.environ["REREAD_SERVED"] = "1"
