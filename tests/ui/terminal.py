"""Plays in a real terminal: TILTWISE=BINARY python3 tests/ui/terminal.py (needs tmux)."""

import os
import shlex
import signal
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable
from pathlib import Path

BINARY = shlex.quote(str(Path(os.environ["TILTWISE"]).resolve()))
PACK = """title: Winding
rules: marble-escape
...RB
.####
.....
####.
O....
---
title: Trap
goal: cover
R.r
O##
"""


class Game(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        (self.folder / "pack.tilt").write_text(PACK)
        self.tmux("new", "-d", "-x", "80", "-y", "24", "-c", folder.name, "sh")
        self.addCleanup(self.tmux, "kill-server")

    def tmux(self, *arguments: str) -> str:
        command = ["tmux", "-u", "-f", os.devnull, "-S", str(self.folder / "socket")]
        return subprocess.check_output([*command, *arguments], encoding="utf-8")

    def wait_until(self, holds: Callable[[], bool], what: str) -> None:
        deadline = time.monotonic() + 20
        while not holds():
            self.assertLess(time.monotonic(), deadline, what)
            time.sleep(0.05)

    def expect(self, text: str, *keys: str) -> None:
        """Presses the keys, and waits for the text."""
        for key in keys:
            self.tmux("send-keys", key)
        self.wait_until(lambda: text in self.tmux("capture-pane", "-p"), text)

    def start(self, arguments: str, pipe: str = "") -> int:
        """Starts a game, and returns its process's id."""
        game = shlex.quote(f"echo $$ >pid; exec {BINARY} play {arguments}")
        script = f"clear; ulimit -c 0; stty -g >before; {pipe} sh -c {game}"
        self.expect("quit", f'{script}; s=$?; stty -g >after; echo "exit=$s."', "Enter")
        return int((self.folder / "pid").read_text())

    def expect_restored(self) -> None:
        flags = "#{alternate_on} #{cursor_flag}"
        self.assertEqual(self.tmux("display", "-p", flags), "0 1\n")
        before, after = (self.folder / name for name in ("before", "after"))
        self.assertEqual(before.read_text(), after.read_text())

    def test_a_pack_is_played_to_its_end(self) -> None:
        self.start("pack.tilt")
        self.expect("Hint: Down. You can win in 4 moves.", "Left", "h")
        self.expect("a perfect game!", "s", "Right", "Down", "u", "y", "a")
        self.expect("Trap (2 of 2)", "Enter")
        self.expect("can no longer be won", "Down")
        self.expect("Solved in 1 move", "r", "d")
        self.expect("exit=0.", "q")
        self.expect("You won 2 of 2 levels")
        self.expect_restored()

    def test_no_file_is_the_built_in_pack(self) -> None:
        self.start("--level 2")
        self.expect("(1 of ", "p")
        self.expect("exit=0.", "C-c")
        self.expect_restored()

    def test_a_list_picks_from_several_files(self) -> None:
        self.start("pack.tilt pack.tilt --level 2..3")
        self.expect("Trap (1 of 2)")
        self.expect("Winding (2) (2 of 2)", "n")
        self.expect("add `--level 3`", "q")

    def test_a_piped_level_is_played_by_keys(self) -> None:
        self.start("", pipe="cat pack.tilt |")
        self.expect("Moves 1", "Left")
        self.expect("exit=0.", "Escape")
        self.expect_restored()

    def test_signals_restore_the_terminal(self) -> None:
        for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT):
            os.kill(self.start("pack.tilt"), number)
            self.expect(f"exit={128 + number}.")
            self.expect_restored()

    def test_the_game_ends_with_its_terminal(self) -> None:
        game = str(self.start("pack.tilt"))
        self.tmux("new-window", "sh")
        self.tmux("kill-window", "-t", ":0")

        def is_gone() -> bool:
            ps = subprocess.run(
                ["ps", "-o", "stat=", game], capture_output=True, check=False
            )
            return ps.stdout.strip()[:1] in (b"", b"Z")

        self.wait_until(is_gone, "the game goes on")


if __name__ == "__main__":
    unittest.main()
