"""Keeps files in an S3 bucket, so that servers and workers need share no disk."""

from collections.abc import Iterator

from storages.backends.s3 import S3Storage

from annotations.storage.files import StoredFile


class BucketStorage(S3Storage):  # type: ignore[misc]
    # Larger downloads wait on disk.
    max_memory_size = 64 * 2**20

    def files(self, folder: str) -> Iterator[StoredFile]:
        for each in self.bucket.objects.filter(Prefix=f"{folder}/"):
            yield StoredFile(each.key, each.size, each.last_modified.timestamp())

    def stamp(self, name: str) -> None:
        """Every download is a new copy, which has to be checked."""

    def touch(self, name: str) -> bool:
        """An object's time can't be changed, so a cache here drops what was made first."""
        return bool(self.exists(name))
