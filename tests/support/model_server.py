"""A stand-in for a language model's server, on loopback."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def first_legal_move(body):
    moves = body["messages"][1]["content"].partition("Your legal moves:\n")[2]
    return f"Let me think. I could do many things.\n**Move:** {moves.splitlines()[0]}."


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        body["authorization"] = self.headers["Authorization"]
        answer = self.server.answer(body)
        if failed := isinstance(answer, int):
            reply = {"error": f"No luck for {body['authorization']}"}
        else:
            self.server.answered.append(body)
            reply = {"choices": [{"message": {"content": answer}}], "usage": {"total_tokens": 7}}
        self.send_response(answer if failed else 200)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *_):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 256


@contextmanager
def model_server(answer=first_legal_move):
    """`answer` takes a request's body, and gives the model's text or an error's status."""
    with _Server(("127.0.0.1", 0), _Handler) as server:
        server.answer, server.answered = answer, []
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
