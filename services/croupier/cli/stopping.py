"""What asks a long-running verb to stop: a signal, or the end of its time."""

import signal
import threading


def stop_on_signals(stop: threading.Event) -> None:
    def handle(number: int, frame: object) -> None:
        # From a thread, because the signal may have interrupted the holder of the event's own lock.
        threading.Thread(target=stop.set).start()
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, handle)


def stop_after(seconds: float | None, stop: threading.Event) -> None:
    if seconds:
        timer = threading.Timer(seconds, stop.set)
        timer.daemon = True
        timer.start()
