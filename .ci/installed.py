"""Summarize a page on loopback with the installed package: by the command, Python, the page and MCP."""

import http.server
import os
import re
import subprocess
import sys
import threading
from pathlib import Path

import anyio
import httpx
from markdown_it import MarkdownIt
from mcp import Client, StdioServerParameters

import reread

os.environ |= {"REREAD_MODEL": "offline", "REREAD_ALLOW_LOCAL": "1"}
command = str(Path(sys.executable).with_name("reread"))

post = reread.read("examples/retries.md")
html = MarkdownIt().render(post.markdown)
Path("post.html").write_text(f"<html><title>{post.title}</title><article>{html}</article></html>")
site = http.server.ThreadingHTTPServer(("127.0.0.1", 0), http.server.SimpleHTTPRequestHandler)
threading.Thread(target=site.serve_forever, daemon=True).start()
url = f"http://127.0.0.1:{site.server_port}/post.html"
citation = f"{url}#:~:text="

assert citation in reread.summarize(url).markdown
assert citation in subprocess.check_output([command, url], text=True)
assert post.title in subprocess.check_output([command, url, "--format", "html"], text=True)

serve = [command, "serve", "--port", "0", "--no-browser"]
with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as server:
    try:
        origin, token = server.stdout.readline().strip().split("/?token=")
        page = httpx.Client(base_url=origin, headers={"Authorization": f"Bearer {token}"}, timeout=120)
        files = re.findall(r'"(/assets/.*?)"', page.get("/").text)
        assert files and all(page.get(file).is_success for file in files)
        reading = page.post("/api/readings", data={"text": url}).json()["id"]
        assert citation in page.get(f"/api/readings/{reading}").text
    finally:
        server.terminate()


async def summarized_for_an_assistant():
    async with Client(StdioServerParameters(command=command, args=["mcp"], env={**os.environ})) as client:
        return await client.call_tool("summarize", {"url": url})


assert citation in anyio.run(summarized_for_an_assistant).content[0].text
print("The installed package summarized a page in all four ways.")
