"""MinIO and a GCS emulator on loopback, with dummy keys, behind a relay that can misbehave."""

import http.client
import os
import shutil
import subprocess
import sys
import threading
import urllib.request
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qs, quote, urlsplit

import boto3
import pytest

from nerbeam.store import storage
from nerbeam.store.storage import Storage
from tests.helpers import ENV, ROOT, free_port, wait_for

MINIO = shutil.which("minio", path=f"{ROOT}/.venv/minio/bin{os.pathsep}{os.environ['PATH']}")
KEYS = {
    **dict.fromkeys(["AWS_ACCESS_KEY_ID", "MINIO_ROOT_USER"], "dummy"),
    **dict.fromkeys(["AWS_SECRET_ACCESS_KEY", "MINIO_ROOT_PASSWORD"], "dummy-secret"),
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_DEFAULT_REGION": "us-east-1",
    "NO_PROXY": "127.0.0.1",
}
_GCS = """import sys, threading
from gcp_storage_emulator.server import create_server
create_server("127.0.0.1", int(sys.argv[1]), in_memory=True, default_bucket="bucket").start()
threading.Event().wait()"""


@contextmanager
def serving(scheme, folder):
    port = free_port()
    command, probe = [sys.executable, "-c", _GCS, str(port)], "/"
    if scheme == "s3":
        command = [MINIO, "server", "--quiet", "--address", f"127.0.0.1:{port}", "data"]
        probe = "/minio/health/cluster"
    env = os.environ | KEYS | {"MINIO_BROWSER": "off", "MINIO_UPDATE": "off", "HOME": str(folder)}

    def is_up():
        with suppress(OSError):
            return urllib.request.urlopen(f"http://127.0.0.1:{port}{probe}", timeout=2)

    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=folder, env=env, **quiet) as process:
        try:
            wait_for(is_up)
            with Relay(port) as relay:
                threading.Thread(target=relay.serve_forever, args=[0.05], daemon=True).start()
                yield relay
                relay.shutdown()
        finally:
            process.kill()


class Relay(ThreadingHTTPServer):
    def __init__(self, port):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.port, self.address = port, f"http://127.0.0.1:{self.server_port}"
        self.requests, self.conditional = [], threading.Lock()
        self.fault = lambda method, path: None
        """Gives a status to answer with, `cut` for a body that breaks off, or None."""

    def handle_error(self, *_):
        """A killed client hangs up."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def relay(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append((self.command, self.path))
        fault = self.server.fault(self.command, self.path)
        if isinstance(fault, int):
            status, headers, content = fault, [], b""
        elif parse_qs(urlsplit(self.path).query).get("ifGenerationMatch") == ["0"]:
            # The emulator ignores preconditions, so they are kept here.
            name = quote(body.split(b'"name": "')[1].split(b'"')[0], safe="")
            with self.server.conditional:
                is_there = self.ask("GET", f"/storage/v1/b/bucket/o/{name}", None, {})[0] == 200
                status, headers, content = (412, [], b"") if is_there else self.pass_on(body)
        else:
            status, headers, content = self.pass_on(body)
        self.send_response_only(status)
        for name, value in headers:
            if name.lower() not in ("content-length", "transfer-encoding", "connection"):
                self.send_header(name, value)
        stated = {name.lower(): value for name, value in headers}.get("content-length", 0)
        self.send_header("Content-Length", stated if self.command == "HEAD" else len(content))
        self.end_headers()
        self.close_connection = fault == "cut"
        self.wfile.write(content[: len(content) // 2] if fault == "cut" else content)

    def pass_on(self, body):
        return self.ask(self.command, self.path, body, dict(self.headers))

    def ask(self, method, path, body, headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.server.port)
        connection.request(method, path, body, headers)
        with connection.getresponse() as answer:
            found = answer.status, answer.getheaders(), answer.read()
        connection.close()
        # The emulator's links would lead past the relay.
        own, ours = (
            f"//127.0.0.1:{port}/".encode() for port in (self.server.port, self.server.server_port)
        )
        return found[0], found[1], found[2].replace(own, ours)

    do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = do_PATCH = relay

    def log_message(self, *_):
        pass


class Bucket(NamedTuple):
    url: str
    flags: tuple
    relay: Relay

    @property
    def storage(self):
        return Storage(self.flags)

    def download(self, folder, target):
        for file in self.storage.files(f"{self.url}/{folder}"):
            Storage().write(
                str(target) + file.path.partition(folder)[2], self.storage.read(file.path)
            )
        return target

    def s3(self):
        return boto3.client("s3", endpoint_url=self.relay.address)


@contextmanager
def bucket(scheme, folder):
    if scheme == "s3" and not MINIO:
        pytest.skip("MinIO is not installed")
    with serving(scheme, folder) as relay, pytest.MonkeyPatch.context() as patch:
        for pair in (KEYS | {"STORAGE_EMULATOR_HOST": relay.address}).items():
            patch.setenv(*pair)
            patch.setitem(ENV, *pair)
        storage._connect.cache_clear()
        flags = (f"--s3_endpoint_url={relay.address}",) * (scheme == "s3")
        found = Bucket(f"{scheme}://bucket", flags, relay)
        if flags:
            found.s3().create_bucket(Bucket="bucket", ObjectLockEnabledForBucket=True)
        yield found
