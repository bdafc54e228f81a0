"""Reads an archive as a `ReadableLog`, and opens either an archive or a live log."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from croupier.archive.manifest import read_manifest
from croupier.archive.segments import DamagedArchiveError, Segment, segments_on_disk
from croupier.errors import SettingError
from croupier.log.interface import ReadableLog
from croupier.log.location import Location
from croupier.log.records import Record, Topic, partition_of


class Archive:
    """It holds the events topic, with the offsets of the log that it came from. Other topics are empty."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.manifest = read_manifest(folder)
        if self.manifest.taken is None:
            raise SettingError(f"the first copy into {folder} has not finished: run `croupier archive` again")
        self.taken = self.manifest.taken
        self.partitions = len(self.manifest.ends)
        self.identity = self.manifest.room

    def partition_of(self, stream: str) -> int:
        return partition_of(stream.encode(), self.partitions)

    def ends(self, topic: Topic) -> dict[int, int]:
        return {number: end if topic is Topic.EVENTS else 0 for number, end in enumerate(self.manifest.ends)}

    def read(self, topic: Topic, starts: Mapping[int, int]) -> Iterator[Record]:
        """Raises `DamagedArchiveError` at a file that is missing or damaged."""
        for partition, start in starts.items() if topic is Topic.EVENTS else ():
            for segment in self.segments(partition):
                if segment.end > start:
                    yield from (record for record in segment.records() if record.offset >= start)

    def segments(self, partition: int) -> list[Segment]:
        """The files that a partition should have. One that is missing is listed too, and fails when read."""
        end, reached = self.manifest.ends[partition], 0
        listed = []
        for segment in segments_on_disk(self.folder, partition):
            if segment.start >= end:
                break
            if segment.start < reached or segment.end > end:
                raise DamagedArchiveError(
                    f"{segment.path} is damaged: it overlaps another file, or the archive's end"
                )
            if segment.start > reached:
                listed.append(Segment(self.folder, partition, reached, segment.start))
            listed.append(segment)
            reached = segment.end
        return listed if reached == end else [*listed, Segment(self.folder, partition, reached, end)]

    def close(self) -> None:
        """No file stays open."""


@dataclass(frozen=True)
class Source:
    """The archive if one is named, and else the log. Plain data, so it can be handed to another process."""

    location: Location
    archive: Path | None = None

    def __str__(self) -> str:
        return str(self.archive or self.location)

    @property
    def address(self) -> str:
        """Names the same log from any working folder."""
        if self.archive or not self.location.kafka:
            return str((self.archive or self.location.data).resolve())
        return str(self.location)

    def open(self) -> ReadableLog:
        return Archive(self.archive) if self.archive else self.location.open(read_only=True)
