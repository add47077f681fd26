"""What the wheel installs: the command, the stubs, the notices; and the manual's examples."""

import doctest
import json
import shutil
import signal
import subprocess
import sys
from importlib import metadata
from urllib.request import ProxyHandler, Request, build_opener

import pytest
import tiltwise as tw
from support import COMMAND, HARD, MARBLES, ROOT, command, python


def test_the_command_has_its_exit_codes_and_the_version():
    assert command("--version").stdout == f"tiltwise {tw.__version__}\n"
    assert command("answer", "15653", stdin=MARBLES).stdout == "5\n"
    assert command("verify", "L", stdin=MARBLES).returncode == 1
    assert command("solve", "--no-such-flag").returncode == 2
    assert command("count", "--timeout", "0.1", stdin=HARD).returncode == 3


def test_the_command_judges(tmp_path):
    (tmp_path / "mine.py").write_text("print(input())")
    judged = command("judge", "15653", tmp_path / "mine.py")
    assert (judged.returncode, judged.stdout.split(" on ")[0]) == (1, "Wrong answer")


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a Unix signal")
def test_the_command_serves_until_ctrl_c():
    with subprocess.Popen(
        [COMMAND, "serve", "--port", "0"],
        stdout=subprocess.PIPE,
        text=True,
        # A job in the background of a shell inherits an ignored Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # noqa: PLW1509
    ) as server:
        try:
            request = Request(server.stdout.readline().strip() + "api/opening", b"{}")
            with build_opener(ProxyHandler({})).open(request) as reply:
                assert json.load(reply)["packs"]
        finally:
            server.send_signal(signal.SIGINT)
    assert server.returncode == -signal.SIGINT


def test_solving_imports_no_numpy():
    code = "import sys; tw.solve(tw.parse('goal: cover\\nR.r')); print('numpy' in sys.modules)"
    assert python(code) == "False\n"


def test_the_stubs_match_the_module(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "mypy.stubtest", "tiltwise._native"],
        cwd=tmp_path,
        check=True,
    )


def test_the_wheel_has_its_types_and_notices():
    files = {file.name: file for file in metadata.files("tiltwise")}
    assert {"py.typed", "_native.pyi", "LICENSE-MIT", "LICENSE-APACHE"} <= set(files)
    assert files["NOTICES.txt"].read_text("utf-8") == command("licences").stdout
    assert "-abi3-" in files["WHEEL"].read_text()


def test_the_manual_prints_what_it_says(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "levels", tmp_path / "levels")
    shutil.copy(ROOT / "docs/examples/maze.txt", tmp_path)
    monkeypatch.chdir(tmp_path)
    for page in (
        "README.md",
        "docs/first-steps.md",
        "docs/python.md",
        "docs/training.md",
    ):
        text = (ROOT / page).read_text("utf-8").replace("```", "")
        examples = doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
        failed, attempted = doctest.DocTestRunner().run(examples)
        assert (failed, attempted > 0) == (0, True)
    assert doctest.testmod(tw) == (0, 3)
