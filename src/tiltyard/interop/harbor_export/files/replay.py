"""Makes the calls in the file that it is given, by MCP, and prints what they show."""

import http.client
import json
import sys

HEADERS = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}

with open(sys.argv[1], encoding="utf-8") as file:
    calls = json.load(file)["calls"]
for number, call in enumerate(calls):
    request = {"jsonrpc": "2.0", "id": number, "method": "tools/call", "params": call}
    world = http.client.HTTPConnection("world", 8000)
    world.request("POST", "/mcp", json.dumps(request), HEADERS)
    reply = json.load(world.getresponse())
    world.close()
    print(f"> {call['name']} {json.dumps(call['arguments'])[:200]}")
    if "result" not in reply:
        sys.exit(json.dumps(reply))
    for part in reply["result"]["content"]:
        print(part.get("text", "[An image]")[:2000])
