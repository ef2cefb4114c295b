"""A newspaper's feed on loopback."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class FeedServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.items, self.requests = [], []
        self.fault = lambda: None
        """Gives a status and headers to answer with, or None."""
        self.address = f"http://127.0.0.1:{self.server_port}/feed.rss"
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def content(self):
        items = "".join(
            f"<item><guid>item-{100_000 + number}</guid><title>Orla Venn saw {number} ships in the "
            f"port of Lisbon</title><link>{self.address}/never-{number}</link>"
            "<pubDate>Tue, 10 Mar 2026 08:57:00 GMT</pubDate></item>"
            for number in self.items
        )
        return f'<rss version="2.0"><channel><title>Post</title>{items}</channel></rss>'.encode()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        content = self.server.content()
        tag = f'"{hash(content)}"'
        is_known = self.headers.get("If-None-Match") == tag
        status, headers = self.server.fault() or (304 if is_known else 200, {"ETag": tag})
        self.server.requests.append((self.path, status))
        self.send_response(status)
        for pair in headers.items():
            self.send_header(*pair)
        self.end_headers()
        self.wfile.write(content * (status == 200))

    def log_message(self, *_):
        pass
