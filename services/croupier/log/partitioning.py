"""Which partition a stream lives on."""

from functools import lru_cache


@lru_cache(maxsize=16_384)
def partition_of(key: bytes, partitions: int) -> int:
    """The partition that Java's Kafka client would choose for this key."""
    if partitions == 1:
        return 0
    # Importing Kafka's client is slow, and a log of one partition never needs it.
    from kafka.partitioner import murmur2

    return int(murmur2(key) & 0x7FFFFFFF) % partitions
