"""How the host learns that the time for a move is up, while the bot is still thinking."""

from __future__ import annotations

import os
import signal
import sys
from typing import Any, Callable

if sys.platform == "win32":
    import ctypes
    import threading

    SYNCHRONIZE = 0x0010_0000
    FOR_EVER = -1

    def listen(handler: Callable[[int, Any], None]) -> None:
        """The lab sets an event. A thread makes a signal of that, which alone can end the main thread's sleep."""
        kernel, send_signal = ctypes.WinDLL("kernel32"), ctypes.CDLL("ucrtbase")["raise"]
        kernel.OpenEventW.restype = ctypes.c_void_p
        event = ctypes.c_void_p(kernel.OpenEventW(SYNCHRONIZE, False, os.environ.get("LAB_INTERRUPT_EVENT")))

        def relay() -> None:
            while kernel.WaitForSingleObject(event, FOR_EVER) == 0:
                send_signal(int(signal.SIGINT))

        signal.signal(signal.SIGINT, handler)
        threading.Thread(target=relay, daemon=True).start()

else:

    def listen(handler: Callable[[int, Any], None]) -> None:
        """The lab sends the first signal. The other is for bots that set an alarm and expect the course's handler."""
        for number in (signal.SIGURG, signal.SIGALRM):
            signal.signal(number, handler)
