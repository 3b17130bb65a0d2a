"""A stand-in for an institution's OpenID Connect provider, on loopback."""

import json
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import RSAKey


class Provider(BaseHTTPRequestHandler):
    def do_GET(self):
        path, asked = urlsplit(self.path).path, dict(parse_qsl(urlsplit(self.path).query))
        own = self.server
        if path == "/authorize":
            own.nonce = asked["nonce"]
            self.send_response(302)
            back = urlencode({"code": "granted", "state": asked["state"]})
            self.send_header("Location", f"{asked['redirect_uri']}?{back}")
            self.end_headers()
        elif path == "/keys":
            self.answer({"keys": [own.key.as_dict(private=False)]})
        else:
            places = {
                "authorization_endpoint": "authorize",
                "token_endpoint": "token",
                "jwks_uri": "keys",
            }
            self.answer(
                {"issuer": own.url} | {name: f"{own.url}/{end}" for name, end in places.items()}
            )

    def do_POST(self):
        own, now = self.server, int(time.time())
        self.rfile.read(int(self.headers["Content-Length"]))
        claims = {"iss": own.url, "aud": "woodcore", "sub": "1", "iat": now, "exp": now + 60}
        token = jwt.encode(
            {"alg": "RS256", "kid": "1"}, claims | {"nonce": own.nonce} | own.person, own.key
        )
        self.answer({"access_token": "x", "token_type": "Bearer", "id_token": token})

    def answer(self, document):
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(document).encode())

    def log_message(self, *arguments):
        pass


@contextmanager
def providing():
    """Whoever comes is taken for the server's `person`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Provider) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.key = RSAKey.generate_key(2048, {"kid": "1"})
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
