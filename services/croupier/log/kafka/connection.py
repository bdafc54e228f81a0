"""Makes kafka-python's clients for a location, and says in one line why one failed."""

import logging
import socket
import ssl
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import urlsplit

from kafka import KafkaAdminClient, KafkaConsumer, KafkaProducer, TopicPartition, errors

from croupier.errors import CroupierError, SettingError, UnavailableError
from croupier.log.kafka import internals
from croupier.log.kafka.fetches import read_whole_batches
from croupier.log.records import MAX_POLL_RECORDS, Topic
from croupier.log.settings import LogSettings

CONNECT_SECONDS = 10
TIMEOUT_SECONDS = 30
"""How long to wait on the brokers: enough for a new leader, or for a dead dealer's transaction to end."""

if logging.getLogger("kafka").level == logging.NOTSET:
    # It logs each attempt to reconnect as an error. What matters is raised, and reported once.
    logging.getLogger("kafka").setLevel(logging.CRITICAL)


class Connection:
    def __init__(self, location: LogSettings) -> None:
        self.location = location
        self.names = {topic: location.topic(topic) for topic in Topic}
        self.group = f"{location.prefix}.dealers"
        self.transactional_prefix = f"{location.prefix}.dealer-"
        security = location.security
        self._tls = security.ssl_context()
        self._settings = {
            "bootstrap_servers": location.brokers,
            "bootstrap_timeout_ms": CONNECT_SECONDS * 1000,
            "request_timeout_ms": CONNECT_SECONDS * 1000,
            "reconnect_backoff_max_ms": 1000,
            "retry_backoff_ms": 20,
            "client_id": "croupier",
            "security_protocol": security.protocol,
            "ssl_context": self._tls,
            "sasl_mechanism": security.mechanism if security.user else None,
            "sasl_plain_username": security.user,
            "sasl_plain_password": security.password,
        }

    def admin(self) -> KafkaAdminClient:
        self._check_reachable()
        return self._construct(KafkaAdminClient)

    def consumer(self, **settings: Any) -> KafkaConsumer:
        usual = {
            "isolation_level": "read_committed",
            "enable_auto_commit": False,
            "auto_offset_reset": "earliest",
            "max_poll_records": MAX_POLL_RECORDS,
            "fetch_max_bytes": 8_000_000,
        }
        consumer = self._construct(
            KafkaConsumer, allow_auto_create_topics=False, metrics_enabled=False, **usual | settings
        )
        read_whole_batches(consumer, self.names)
        internals.follow_leaders_for_offsets(consumer)
        return consumer

    def producer(self, batch_bytes: int = 256_000, **settings: Any) -> KafkaProducer:
        return self._construct(
            KafkaProducer,
            enable_idempotence=True,
            batch_size=batch_bytes,
            max_block_ms=TIMEOUT_SECONDS * 1000,
            allow_auto_create_topics=False,
            metrics_enabled=False,
            **settings,
        )

    def transactional_producer(self, **settings: Any) -> KafkaProducer:
        # It is the group's generation that fences a zombie (KIP-447), so this id need not be stable.
        producer = self.producer(transactional_id=self.transactional_prefix + uuid.uuid4().hex, **settings)
        internals.never_resend_commits(producer)
        internals.never_split_batches(producer)
        try:
            producer.init_transactions()
        except BaseException:
            internals.discard(producer)
            raise
        return producer

    def address(self, topic: Topic, partition: int) -> TopicPartition:
        return TopicPartition(self.names[topic], partition)

    @contextmanager
    def failures(self) -> Iterator[None]:
        try:
            yield
        except (errors.KafkaError, OSError) as error:
            raise self._explain(error) from error

    def _construct(self, kind: type, **settings: Any) -> Any:
        with self.failures():
            try:
                return internals.construct(kind, **self._settings | settings)
            except errors.KafkaTimeoutError as error:
                raise UnavailableError(
                    f"Kafka at {self.location.kafka} does not answer a {self.location.security.protocol}"
                    " client: is it running, and does it want --kafka-tls or --kafka-user?"
                ) from error

    def _explain(self, error: Exception) -> CroupierError:
        where, user = f"Kafka at {self.location.kafka}", self.location.security.user
        if isinstance(error, errors.SaslAuthenticationFailedError):
            return SettingError(f"{where} refused the password of the user {user}")
        if isinstance(error, internals.SASL_ERRORS):
            return SettingError(f"{where} does not offer {self.location.security.mechanism} on this port")
        # The producer reports some refusals as a plain error that only names the real one.
        if isinstance(error, errors.AuthorizationError) or "AuthorizationFailedError" in str(error):
            return SettingError(f"the ACLs of {where} refuse {user or 'this client'}: {error}")
        if isinstance(error, errors.MessageSizeTooLargeError):
            return CroupierError(f"a record is too large for {where}")
        return UnavailableError(f"cannot use {where}: {error}")

    def _check_reachable(self) -> None:
        """Fail at once, with the cause, where the library would try for a while and only time out."""
        reason = ""
        for broker in self.location.brokers:
            address = urlsplit(f"//{broker}")
            try:
                with socket.create_connection((address.hostname, address.port or 9092), 3) as plain:
                    if self._tls:
                        self._tls.wrap_socket(plain, server_hostname=address.hostname).close()
            except ssl.SSLCertVerificationError as error:
                raise SettingError(
                    f"the certificate of Kafka at {broker} is not trusted ({error.verify_message}):"
                    " check --kafka-ca and the host name"
                ) from error
            except ssl.SSLError as error:
                reason = f"the TLS handshake failed ({error.reason}). Does this port speak TLS?"
            except (OSError, UnicodeError) as error:
                reason = getattr(error, "strerror", None) or str(error)
            else:
                return
        raise UnavailableError(f"cannot reach Kafka at {self.location.kafka}: {reason}")


def close(consumer: KafkaConsumer) -> None:
    """Leave its group if the brokers answer promptly. There is nothing to be done if they do not."""
    with suppress(errors.KafkaError, OSError):
        consumer.close(autocommit=False, timeout_ms=1000)
