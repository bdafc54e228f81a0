"""Apache Kafka on this machine's loopback, with no Docker: for `make kafka`, the tests and fault runs."""

from deploy.local_kafka.cluster import Broker, Cluster
from deploy.local_kafka.jars import MissingToolError

__all__ = ["Broker", "Cluster", "MissingToolError"]
