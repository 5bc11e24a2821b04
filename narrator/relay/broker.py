"""One connection to an MQTT 5 broker, driven by the daemon's event loop. Needs the `mqtt` extra."""

import asyncio
import logging
import os
import ssl
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

import msgspec
from msgspec.structs import replace
from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion, MQTTProtocolVersion
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties
from paho.mqtt.reasoncodes import ReasonCode
from paho.mqtt.subscribeoptions import SubscribeOptions

from narrator.config.relay import TeamSettings
from narrator.errors import NarratorError
from narrator.relay import messages
from narrator.relay.messages import News

MAX_MESSAGE_BYTES = 8 * 1024
MAX_PACKET_BYTES = 256 * 1024  # The broker does not even send what is larger
SUBSCRIPTION_LASTS_S = 7 * 86_400
ANSWER_WITHIN_S = 10
KEEPALIVE_S = 60
_MAX_UNACKNOWLEDGED = 500
_GATHER_S = 0.1  # A backlog is taken in whole, so that what was answered meanwhile is never begun
log = logging.getLogger(__name__)


class _Envelope(msgspec.Struct, kw_only=True):
    version: int = messages.VERSION
    expiry_s: int = 0  # As published. The broker counts its own copy down, which tells how long it kept the message.
    briefing: News


class Connection:
    """Is never reopened: paho would send its own copies again, with their ages out of date."""

    def __init__(self, settings: TeamSettings, client_id: str, take: Callable[[News], None]) -> None:
        self._settings, self._take = settings, take
        self.on_lost: Callable[[], None] = lambda: None
        self._loop = asyncio.get_running_loop()
        self._client = Client(
            CallbackAPIVersion.VERSION2, client_id, protocol=MQTTProtocolVersion.MQTTv5, manual_ack=True
        )
        self._answer: asyncio.Future[ReasonCode | None] = self._loop.create_future()
        self._gathered: list[MQTTMessage] = []
        self._keepalive: asyncio.TimerHandle | None = None
        self.is_open = False

    async def open(self, password: str | None) -> None:
        await asyncio.to_thread(self._connect, password)
        self._attach()
        if (answer := await self._answered()).is_failure:
            raise NarratorError(f"it refused the login ({answer}); check team.username and `narrator keys set mqtt`")
        if self._settings.listen:
            options = SubscribeOptions(qos=1, noLocal=True, retainHandling=SubscribeOptions.RETAIN_DO_NOT_SEND)
            self._client.subscribe(self._settings.topic, options=options)
            if (answer := await self._answered()).is_failure:
                raise NarratorError(f"it refused the subscription ({answer}); check team.topic and the broker's ACL")

    async def publish(self, news: News, expiry_s: int) -> str:
        """Returns once the broker has the briefing, or with its reason for refusing it."""
        properties = _properties(PacketTypes.PUBLISH, MessageExpiryInterval=expiry_s)
        payload = msgspec.json.encode(_Envelope(expiry_s=expiry_s, briefing=news))
        self._client.publish(self._settings.topic, payload, qos=1, properties=properties)
        answer = await self._answered()
        return str(answer) if answer.is_failure else ""

    def close(self) -> None:
        if self.is_open:
            self._client.disconnect()
            self._client.loop_write()
            self._detach(self._client.socket())

    def _connect(self, password: str | None) -> None:
        settings = self._settings
        address = urlsplit(settings.broker)
        if address.scheme == "mqtts":
            try:
                context = ssl.create_default_context(cafile=os.path.expanduser(settings.ca_file) or None)
            except OSError:
                raise NarratorError(f"team.ca_file, {settings.ca_file}, is not a readable PEM certificate") from None
            self._client.tls_set_context(context)
        if settings.username:
            self._client.username_pw_set(settings.username, password)
        properties = _properties(
            PacketTypes.CONNECT,
            SessionExpiryInterval=SUBSCRIPTION_LASTS_S if settings.listen else 0,
            MaximumPacketSize=MAX_PACKET_BYTES,
            ReceiveMaximum=_MAX_UNACKNOWLEDGED,
        )
        port = address.port or (8883 if address.scheme == "mqtts" else 1883)
        try:
            self._client.connect(
                address.hostname or "", port, KEEPALIVE_S, clean_start=not settings.listen, properties=properties
            )
        except ssl.SSLCertVerificationError as error:
            raise NarratorError(
                f"its certificate is not trusted ({error.verify_message}); check the host name and team.ca_file"
            ) from None
        except OSError as error:
            raise NarratorError(f"it cannot be reached ({error.strerror or error}); is it running?") from None

    def _attach(self) -> None:
        client, loop = self._client, self._loop
        if (socket := client.socket()) is None:
            raise NarratorError("it closed the connection")
        client.on_connect = lambda _, __, ___, reason, ____: self._resolve(reason)
        client.on_subscribe = lambda _, __, ___, reasons, ____: self._resolve(reasons[0])
        client.on_publish = lambda _, __, ___, reason, ____: self._resolve(reason)
        client.on_message = lambda _, __, message: self._gather(message)
        client.on_socket_close = lambda _, __, closed: self._detach(closed)
        client.on_socket_register_write = lambda *_: loop.add_writer(socket, client.loop_write)
        client.on_socket_unregister_write = lambda *_: loop.remove_writer(socket)  # type: ignore[assignment]
        loop.add_reader(socket, self._read)
        self.is_open = True
        self._keep_alive()

    def _detach(self, socket: Any) -> None:
        if self.is_open:
            self.is_open = False
            self._loop.remove_reader(socket)
            self._loop.remove_writer(socket)
            if self._keepalive:
                self._keepalive.cancel()
            self._gathered = []  # Not acknowledged, so they come again
            self._resolve(None)
            self.on_lost()

    def _keep_alive(self) -> None:
        self._keepalive = self._loop.call_later((self._client.keepalive or KEEPALIVE_S) / 3, self._keep_alive)
        self._client.loop_misc()

    def _read(self) -> None:
        try:
            self._client.loop_read()
            # What TLS has already decrypted does not make the socket readable.
            while isinstance(socket := self._client.socket(), ssl.SSLSocket) and socket.pending():
                self._client.loop_read()
        except Exception:
            log.exception("the broker sent a packet that cannot be read")
            self.close()

    def _resolve(self, answer: ReasonCode | None) -> None:
        if not self._answer.done():
            self._answer.set_result(answer)

    async def _answered(self) -> ReasonCode:
        """Only one request is out at a time."""
        if self.is_open:
            await asyncio.wait([self._answer], timeout=ANSWER_WITHIN_S)
        if not self._answer.done() or (answer := self._answer.result()) is None:
            raise NarratorError("it did not answer; check the port, and that the broker speaks MQTT 5")
        self._answer = self._loop.create_future()
        return answer

    def _gather(self, message: MQTTMessage) -> None:
        if not self._gathered:
            self._loop.call_later(_GATHER_S, self._take_gathered)
        self._gathered.append(message)

    def _take_gathered(self) -> None:
        """A message is acknowledged only once it is in the history. Until then the broker keeps it."""
        gathered, self._gathered = self._gathered, []
        for message in gathered:
            try:
                self._take(_news_in(message))
            except NarratorError as error:
                log.warning("skipped a message from the broker: %s", error)
            except Exception:
                log.exception("a message from the broker failed")
            if self.is_open:
                self._client.ack(message.mid, message.qos)


def _news_in(message: MQTTMessage) -> News:
    if len(message.payload) > MAX_MESSAGE_BYTES:
        raise NarratorError(f"the message is over {MAX_MESSAGE_BYTES >> 10} KB")
    envelope = messages.decode_versioned(bytes(message.payload), _Envelope)
    kept_s = envelope.expiry_s - getattr(message.properties, "MessageExpiryInterval", envelope.expiry_s)
    return replace(envelope.briefing, age_s=envelope.briefing.age_s + min(max(kept_s, 0), messages.MAX_AGE_S))


def _properties(packet: int, **values: int) -> Properties:
    properties = Properties(packet)  # type: ignore[no-untyped-call]
    for name, value in values.items():
        setattr(properties, name, value)
    return properties
