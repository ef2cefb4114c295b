"""S3 through one boto3 client.

Beam's own file system builds a client for each call, has no conditional write, and uploads an empty
file as a multipart upload with no parts, which AWS refuses.
"""

import hashlib
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import IO, Any, cast

from apache_beam.io.aws.s3io import S3IO
from apache_beam.options.pipeline_options import PipelineOptions
from botocore.exceptions import ClientError
from smart_open.s3 import Reader

from .bucket import BucketStore, bucket_and_key
from .paths import FileInfo

_KEYS_PER_DELETE = 1000
_CONFLICT_PAUSES = (0.1, 0.3, 1, 3)


class S3Store(BucketStore):
    def __init__(self, beam_flags: Sequence[str]) -> None:
        # Beam makes the client, so that its --s3_ flags count.
        self._client: Any = S3IO(options=PipelineOptions(list(beam_flags))).client.client

    def open(self, path: str) -> IO[bytes]:
        """The reader goes on where a body breaks off, and only within the same version."""
        with _as_file_errors(path):
            same = {"IfMatch": self._client.head_object(**_place(path))["ETag"]}
        options = {"client": self._client, "client_kwargs": {"S3.Client.get_object": same}}
        return cast(IO[bytes], Reader(*bucket_and_key(path), defer_seek=True, **options))

    def info(self, path: str) -> FileInfo | None:
        try:
            with _as_file_errors(path):
                head = self._client.head_object(**_place(path))
        except FileNotFoundError:
            return None
        return _info(path, head["ContentLength"], head)

    def _upload(self, content: IO[bytes], path: str) -> None:
        self._client.upload_fileobj(content, **_place(path))

    def write_if_absent(self, path: str, content: bytes) -> None:
        for pause in (*_CONFLICT_PAUSES, None):
            try:
                self._client.put_object(**_place(path), Body=content, IfNoneMatch="*")
                return
            except ClientError as error:
                if _status(error) == 412:
                    self._check_own(path, content)
                    return
                if _status(error) == 501:  # some other servers have no conditional writes
                    super().write_if_absent(path, content)
                    return
                # A 409 means that another request on this key was under way.
                if _status(error) != 409 or pause is None:
                    raise
                time.sleep(pause)

    def copy(self, source: str, target: str) -> None:
        with _as_file_errors(source):
            self._client.copy(_place(source), **_place(target))

    def delete(self, paths: Sequence[str]) -> None:
        keys = [{"Key": bucket_and_key(path)[1]} for path in paths]
        for refusal in self._delete(bucket_and_key(paths[0])[0], keys):
            raise PermissionError(f"{refusal['Key']} was not deleted: {refusal['Message']}")

    def erase_old_versions(self, folder: str) -> str | None:
        bucket, prefix = bucket_and_key(f"{folder}/")
        try:
            listing = self._client.get_paginator("list_object_versions")
            old = [
                {"Key": each["Key"], "VersionId": each["VersionId"]}
                for page in listing.paginate(Bucket=bucket, Prefix=prefix)
                for each in page.get("Versions", ())
                if not each["IsLatest"]
            ]
        except ClientError as error:
            if _status(error) not in (403, 501):
                raise
            return (
                f"the versions in {folder} cannot be listed; if the bucket keeps any, they hold "
                "the text until you allow s3:ListBucketVersions and forget the article again"
            )
        if not (refused := [*self._delete(bucket, old)]):
            return None
        return (
            f"{len(refused):,} old versions in {folder} may still hold the text, "
            f"{self._kept_until(bucket, refused)}: {refused[0]['Message']}"
        )

    def _kept_until(self, bucket: str, refused: Sequence[Mapping[str, str]]) -> str:
        try:
            locks = (
                self._client.get_object_retention(
                    Bucket=bucket, Key=each["Key"], VersionId=each["VersionId"]
                )
                for each in refused
            )
            return f"until {max(each['Retention']['RetainUntilDate'] for each in locks):%Y-%m-%d}"
        except (ClientError, KeyError):
            return "until they may be deleted and you forget the article again"

    def _delete(self, bucket: str, keys: Sequence[Mapping[str, str]]) -> Iterator[dict[str, str]]:
        """Gives the refusals."""
        for start in range(0, len(keys), _KEYS_PER_DELETE):
            some = {"Objects": keys[start : start + _KEYS_PER_DELETE], "Quiet": True}
            yield from self._client.delete_objects(Bucket=bucket, Delete=some).get("Errors", ())

    def _listed(self, prefix: str) -> Iterator[FileInfo]:
        bucket, key = bucket_and_key(prefix)
        listing = self._client.get_paginator("list_objects_v2")
        for page in listing.paginate(Bucket=bucket, Prefix=key):
            for each in page.get("Contents", ()):
                yield _info(f"s3://{bucket}/{each['Key']}", each["Size"], each)


def _info(path: str, size: int, stated: Mapping[str, Any]) -> FileInfo:
    digest = hashlib.sha256(stated["ETag"].strip('"').encode()).digest()
    # A listing may have milliseconds, and HEAD never does.
    seconds = int(stated["LastModified"].timestamp())
    return FileInfo(path, size, seconds, int.from_bytes(digest[:7]))


def _place(url: str) -> dict[str, str]:
    return dict(zip(("Bucket", "Key"), bucket_and_key(url), strict=True))


def _status(error: Any) -> int:
    return int(error.response["ResponseMetadata"]["HTTPStatusCode"])


@contextmanager
def _as_file_errors(url: str) -> Iterator[None]:
    try:
        yield
    except ClientError as error:
        if _status(error) == 404:
            raise FileNotFoundError(2, "No such file", url) from error
        raise
