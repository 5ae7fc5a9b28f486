"""One shared token, which the LangGraph SDK sends as its `api_key`."""

import os
import secrets

from langgraph_sdk import Auth

TOKEN = os.environ.get("REREAD_TOKEN", "")
if len(TOKEN) < 16:
    raise RuntimeError("Set REREAD_TOKEN to at least 16 random characters: `openssl rand -hex 24`.")

auth = Auth()


@auth.authenticate
async def authenticate(headers: dict[str, str]) -> Auth.types.MinimalUserDict:
    if not secrets.compare_digest(headers.get("x-api-key", "").encode(), TOKEN.encode()):
        raise Auth.exceptions.HTTPException(401, "Send the server's REREAD_TOKEN in the X-Api-Key header.")
    return {"identity": "reread"}
