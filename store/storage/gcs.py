"""Google Cloud Storage through one client.

Beam's own file system builds a client for each call, deletes file by file, has no conditional
write, and gives times that depend on the caller's zone.
"""

import io
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import IO, Any, cast

from google.api_core.exceptions import Forbidden, NotFound, PreconditionFailed, from_http_response
from google.cloud.storage import Client
from google.cloud.storage.retry import DEFAULT_RETRY

from .bucket import BucketStore, bucket_and_key
from .paths import FileInfo

_READ_BYTES = 4 << 20
_CALLS_PER_BATCH = 100
_LISTED = "items(name,size,updated,generation,timeDeleted),nextPageToken"


class GcsStore(BucketStore):
    def __init__(self, beam_flags: Sequence[str]) -> None:
        if os.environ.get("STORAGE_EMULATOR_HOST"):  # the client's own setting
            self._client: Any = Client.create_anonymous_client()
            return
        from apache_beam.io.gcp.gcsio import create_storage_client
        from apache_beam.options.pipeline_options import PipelineOptions

        # Beam makes the client, so that its --project and --impersonate_service_account count.
        self._client = create_storage_client(PipelineOptions(list(beam_flags)))

    def open(self, path: str) -> IO[bytes]:
        """Every part comes from the generation that was current at first."""
        if not (blob := self._stored(path)):
            raise FileNotFoundError(2, "No such file", path)
        if not blob.size:
            return io.BytesIO()
        # Without `raw_download`, a file that was stored gzipped would not have its listed size.
        return cast(IO[bytes], blob.open("rb", chunk_size=_READ_BYTES, raw_download=True))

    def info(self, path: str) -> FileInfo | None:
        return _info(blob) if (blob := self._stored(path)) else None

    def _upload(self, content: IO[bytes], path: str) -> None:
        size = content.seek(0, os.SEEK_END)
        self._blob(path).upload_from_file(content, rewind=True, size=size, retry=DEFAULT_RETRY)

    def write_if_absent(self, path: str, content: bytes) -> None:
        try:
            self._blob(path).upload_from_string(content, if_generation_match=0)
        except PreconditionFailed:
            self._check_own(path, content)

    def copy(self, source: str, target: str) -> None:
        original = self._blob(source)
        try:
            original.bucket.copy_blob(
                original, original.bucket, bucket_and_key(target)[1], retry=DEFAULT_RETRY
            )
        except NotFound as error:
            raise FileNotFoundError(2, "No such file", source) from error

    def delete(self, paths: Sequence[str]) -> None:
        self._delete([*map(self._blob, paths)])

    def erase_old_versions(self, folder: str) -> str | None:
        name, prefix = bucket_and_key(f"{folder}/")
        versions = self._client.list_blobs(name, prefix=prefix, versions=True, fields=_LISTED)
        self._delete([each for each in versions if each.time_deleted])
        with suppress(Forbidden):
            policy = self._client.get_bucket(name).soft_delete_policy
            if not (seconds := policy.retention_duration_seconds):
                return None
            until = datetime.now(UTC) + timedelta(seconds=seconds)
            return (
                f"gs://{name} keeps deleted files, so the text can be restored until "
                f"{until:%Y-%m-%d %H:%M} UTC"
            )
        return (
            f"gs://{name} may keep deleted files, by default for 7 days; its policy is not readable"
        )

    def _delete(self, blobs: Sequence[Any]) -> None:
        for start in range(0, len(blobs), _CALLS_PER_BATCH):
            DEFAULT_RETRY(self._delete_together)(blobs[start : start + _CALLS_PER_BATCH])

    def _delete_together(self, blobs: Sequence[Any]) -> None:
        with self._client.batch(raise_exception=False) as batch:
            for blob in blobs:
                blob.delete()
        for response in batch._responses:  # the client has no other way to each call's result
            if not response.ok and response.status_code != 404:
                raise from_http_response(response)

    def _listed(self, prefix: str) -> Iterator[FileInfo]:
        name, key = bucket_and_key(prefix)
        return map(_info, self._client.list_blobs(name, prefix=key, fields=_LISTED))

    def _blob(self, path: str) -> Any:
        name, key = bucket_and_key(path)
        return self._client.bucket(name).blob(key)

    def _stored(self, path: str) -> Any:
        name, key = bucket_and_key(path)
        return self._client.bucket(name).get_blob(key)


def _info(blob: Any) -> FileInfo:
    path = f"gs://{blob.bucket.name}/{blob.name}"
    return FileInfo(path, blob.size, blob.updated.timestamp(), blob.generation)
