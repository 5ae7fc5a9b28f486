"""Give the agent a tool of your own. This needs a model: set GOOGLE_API_KEY or REREAD_MODEL."""

from pathlib import Path

from langchain_core.tools import tool

import reread

RETRIES = {"checkout": 5, "search": 1}


@tool
def service_settings(service: str) -> str:
    """Give the retry settings of one of our services: checkout or search."""
    return f"The {service} service makes {RETRIES[service]} retries, 2 seconds apart."


try:
    answer = reread.ask(
        "How many retries does our checkout service make, and how many does the post advise?",
        source=Path(__file__).with_name("retries.md"),
        tools=[service_settings],
    )
except reread.RereadError as error:
    raise SystemExit(f"Error: {error}") from None

for step in answer.steps:
    print(f"{step.turn}. {step.action}")
print(f"\n{answer.markdown}")
