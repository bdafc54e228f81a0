"""Faust's Kafka transport, fitted to a projector whose positions are in its database.

It reads committed records only, starts where the database says, and hands the agent a batch of records as
one message, because Faust spends longer on a message than the folds do on an entry. It relies on the
internals of the pinned faust-streaming and aiokafka.
"""

from collections.abc import Mapping
from contextlib import suppress
from types import SimpleNamespace
from typing import Any, cast

from aiokafka import TopicPartition
from aiokafka.consumer.fetcher import FetchResult
from aiokafka.errors import KafkaError
from faust.transport.drivers import aiokafka as driver
from faust.types import ConsumerMessage

from croupier.log.records import Record
from croupier.projector.inbox import Inbox, RecordBatch


class _Fetches(dict[TopicPartition, Any]):
    """Takes the place of aiokafka's unread fetches, to note each gap that aiokafka would pass over.

    Committed records alone cannot show a gap, since markers and aborted records have offsets too.
    """

    def __init__(self, starts: Mapping[int, int]) -> None:
        self._next_offsets = dict(starts)
        self.with_gaps: set[int] = set()

    def __setitem__(self, address: TopicPartition, fetch: Any) -> None:
        if isinstance(fetch, FetchResult):
            batches = fetch._partition_records._records
            fetch._partition_records._records = SimpleNamespace(
                has_next=batches.has_next,
                next_batch=lambda: self._note(address.partition, batches.next_batch()),
            )
        super().__setitem__(address, fetch)

    def _note(self, partition: int, batch: Any) -> Any:
        if batch.base_offset > self._next_offsets.get(partition, 0):
            self.with_gaps.add(partition)
        self._next_offsets[partition] = batch.next_offset
        return batch


class _Thread(driver.AIOKafkaConsumerThread):
    def __post_init__(self) -> None:
        super().__post_init__()
        self._starts: dict[int, int] = {}
        self._fetches = _Fetches({})

    def _create_worker_consumer(self, transport: Any) -> Any:
        # Faust reads committed records only under `exactly_once`, which would bring producers and their ACLs.
        consumer: Any = self.consumer
        consumer.in_transaction = True
        try:
            return super()._create_worker_consumer(transport)
        finally:
            consumer.in_transaction = False

    async def _fetch_records(self, *args: Any, **options: Any) -> Any:
        batches = {}
        for address, fetched in (await super()._fetch_records(*args, **options)).items():
            partition = address.partition
            records = [Record(partition, r.offset, r.key, r.value or b"", r.timestamp) for r in fetched]
            if records:
                start = self._starts.get(partition, records[0].offset)
                if partition in self._fetches.with_gaps:
                    # The inbox then asks the log for all before the last record. The log names what is lost.
                    self._fetches.with_gaps.remove(partition)
                    start, records = records[-1].offset, records[-1:]
                batches[address] = [RecordBatch(partition, start, records)]
                self._starts[partition] = records[-1].offset + 1
        return batches

    async def seek_all(self, starts: Mapping[int, int]) -> None:
        consumer = self._ensure_consumer()
        self._starts = {}
        for address in consumer.assignment():
            self._starts[address.partition] = starts.get(address.partition, 0)
            consumer.seek(address, self._starts[address.partition])
        consumer._fetcher._records = self._fetches = _Fetches(self._starts)

    async def fetch_positions(self) -> dict[int, tuple[int, int]]:
        """For each partition, the offset after the last record delivered, and the next to be fetched."""
        assignment = self._ensure_consumer()._subscription.subscription.assignment
        states = (
            {each.partition: assignment.state_value(each) for each in assignment.tps} if assignment else {}
        )
        return {
            partition: (self._starts[partition], state.position)
            for partition, state in states.items()
            if state.has_valid_position and partition in self._starts
        }

    async def commit_offsets(self, topic: str, offsets: Mapping[int, int]) -> None:
        with suppress(KafkaError):
            await self._ensure_consumer().commit({TopicPartition(topic, n): at for n, at in offsets.items()})


class Consumer(driver.Consumer):
    _thread: _Thread

    def _new_consumer_thread(self) -> _Thread:
        return _Thread(self, loop=self.loop, beacon=self.beacon)

    async def seek_to_committed(self) -> Any:
        await self._thread.call_thread(self._thread.seek_all, await self._inbox.starts())
        return dict.fromkeys(self.assignment())

    async def fetch_positions(self) -> dict[int, tuple[int, int]]:
        found: dict[int, tuple[int, int]] = await self._thread.call_thread(self._thread.fetch_positions)
        return found

    async def commit_offsets(self, topic: str, offsets: Mapping[int, int]) -> None:
        """The group's offsets are never read back. They are for Kafka's own tools to show the lag."""
        await self._thread.call_thread(self._thread.commit_offsets, topic, offsets)

    async def _getmany(self, active_partitions: Any, timeout: float) -> Any:
        return (
            await super()._getmany(active_partitions, timeout)
            if await self._inbox.has_capacity(timeout)
            else {}
        )

    def _to_message(self, tp: Any, record: Any) -> ConsumerMessage:
        offset, generation = record.records[-1].offset, self.app.consumer_generation_id
        return ConsumerMessage(
            tp.topic,
            tp.partition,
            offset,
            0.0,
            0,
            None,
            None,
            record,
            None,
            0,
            0,
            tp,
            generation_id=generation,
        )

    @property
    def _inbox(self) -> Inbox:
        return cast(Transport, self.transport).inbox


class Transport(driver.Transport):
    Consumer = Consumer
    inbox: Inbox
