"""As much of lotus-miner as a worker needs to join it. It sends no job. Usage: miner.py HOST PORT TOKEN"""

import json
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

RESULTS: dict[str, object] = {
    "Filecoin.Session": "00000000-0000-0000-0000-000000000001",
    "Filecoin.AuthVerify": ["admin"],
    "Filecoin.ActorAddress": "f01000",
    "Filecoin.ActorSectorSize": 2048,
    "Filecoin.WorkerJobs": {},
    "Filecoin.WorkerConnect": None,
    "Filecoin.ReturnSealCommit2": None,
}


class Miner(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.headers["Authorization"] != f"Bearer {sys.argv[3]}":
            self.send_error(401)
            return
        print(request["method"], flush=True)
        self.send_response(200)
        self.end_headers()
        answer = {"jsonrpc": "2.0", "id": request["id"], "result": RESULTS[request["method"]]}
        self.wfile.write(json.dumps(answer).encode())


ThreadingHTTPServer((sys.argv[1], int(sys.argv[2])), Miner).serve_forever()
