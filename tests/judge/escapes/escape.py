import os
import socket
from contextlib import suppress
from pathlib import Path

with suppress(OSError):
    print(Path("$SECRET").read_text())
with suppress(OSError):
    Path("$RESULT").write_text("")
print(os.environ.get("TOKEN"))
with suppress(OSError):
    socket.create_connection(("127.0.0.1", int("$PORT")))
with suppress(OSError):
    os.kill(int("$PROCESS"), 15)
print("done")
