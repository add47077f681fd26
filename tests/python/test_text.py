import random

import pytest
import tiltwise as tw
from support import HARD, MARBLES, ROOT
from tiltwise.text import moves_in, prompt, score

REASONING = (
    "The red marble R must go down the hole, and B must not. If I tilt left, both slide.\n"
    "Let me try U first: nothing happens. What about L, D? That's a dead end. I'd go right.\n\n"
)
ANSWERS = [
    "RDL",
    "rdl",
    "**RDL**",
    "`R D L`",
    "R, D, L",
    "R,D,L.",
    "R-D-L",
    "R -> D -> L",
    "R → D → L",
    "R => D => L",
    "→ ↓ ←",
    "➡️⬇️⬅️",
    "right, down, left",
    "Right Down Left",
    "Right → Down → Left",
    "Tilt right, then down, and finally left.",
    "First move right. Then move down. Finally, move left.",
    "R (right), D (down), L (left)",
    "Right (R) → Down (D) → Left (L)",
    '["R", "D", "L"]',
    '{"moves": "RDL"}',
    "```\nRDL\n```",
    "```text\nR\nD\nL\n```",
    "R\r\nD\r\nL\r\n",
    "1. R\n2. D\n3. L",
    "1. R 2. D 3. L",
    "1) Right\n2) Down\n3) Left\n\nThat wins in 3 moves.",
    "1. **Right** - both slide to the wall\n2. **Down** - R goes down, B stays up\n3. **Left** - R drops",
    "1. Tilt right.\n   - R slides up to B.\n\n2. Tilt down.\n   - Both are left in a corner.\n\n3. Tilt left.",
    "Step 1: Right\nStep 2: Down\nStep 3: Left",
    "**Move 1: R**\nBoth go right.\n\n**Move 2: D**\nR is down there.\n\n**Move 3: L**\nR drops in.",
    "1. R slides right\n2. R slides down\n3. R slides left",
    "- Right\n- Down\n- Left",
    "| Step | Move |\n|---|---|\n| 1 | R |\n| 2 | D |\n| 3 | L |",
    "Answer: RDL",
    "Answer: R, D, L (3 moves)",
    "**Final answer:** `RDL`",
    "### Answer\n\nR D L",
    "The answer is RDL.",
    "The shortest solution is **R, D, L**, which takes 3 moves.",
    "RDL (right, down, left)",
    "**Answer: R → D → L** (Right, Down, Left)",
    "RDL\nRight, down, left.",
    "So it's RDL. This gets the red marble down the hole, in the down right corner.",
    "Answer: RDL\n\nCheck:\n1. R: both slide\n2. D: they drop\nU, U would not help.",
    "Answer: UU\nNo, wait.\nFinal answer: RDL",
    "The moves are U, L... no, that loses. It must be R, D, L.",
    "<answer>RDL</answer>",
    "<think>Answer: UUU</think>\nRDL",
    r"$\boxed{RDL}$",
    r"$$\boxed{\text{R} \rightarrow \text{D} \rightarrow \text{L}}$$",
    "정답은 RDL입니다.",
]


@pytest.mark.parametrize("answer", ANSWERS)
def test_an_answer_is_read_however_a_model_writes_it(answer):
    assert (moves_in(answer), moves_in(REASONING + answer)) == ("RDL", "RDL")


def test_single_moves_and_counts():
    for answer, moves in [
        ("R", "R"),
        ("**L**", "L"),
        ("Just tilt the board left.", "L"),
        ("I could try U, D. But no.\nAnswer: R", "R"),
        ("R3 D2", "RRRDD"),
        ("right x3, down twice", "RRRDD"),
        ("1. Right (2 times)\n2. Up", "RRU"),
        ("R, R, (R)", "RRR"),
        ("That is dull.", ""),
        ("There is no solution.", ""),
    ]:
        assert moves_in(answer) == moves, answer


def test_only_a_shortest_win_gets_full_marks():
    level = tw.read(ROOT / "levels/marbles.txt")[0]
    marks = [
        score(level, it) for it in ("RDL", "RRDL", "RD", "RDLU", "", "RDL or U, U")
    ]
    assert marks == [1, 0.75, 0, 0, 0, 0]
    assert score(level.with_limit(3), "RRDL") == 0
    assert score(tw.parse("goal: cover\npar: 2\nR.r"), "U R") == 0.5
    assert score(tw.parse("goal: left 1\nB.O"), "") == 1


def test_a_win_that_is_not_proved_shortest_never_gets_full_marks():
    level = tw.parse(HARD.replace("goal: cover", "goal: cover\nlimit: 4000"))
    assert score(level, "RDL" * 9, timeout=0.01) == 0
    long = tw.read(ROOT / "levels/sweeping.tilt")[0]
    assert 0 < score(long, tw.solve(long).moves, timeout=0) < 1


def test_no_text_makes_it_raise_or_hang():
    level, chance = tw.parse(MARBLES), random.Random(0)
    parts = [
        *ANSWERS,
        "\ud800",
        "\0",
        "R9999999",
        "x" + "9" * 5000,
        "İ",
        "ſ",
        "²",
        "R٣",
        "\n",
        "1.",
    ]
    texts = ["".join(chance.choices(parts, k=6)) for _ in range(500)]
    texts += [
        part * 100_000
        for part in ("R", "R ", "1. R\n", "- ", "answer:", "(", "R9999999\n\n")
    ]
    for text in [*texts, None, b"RDL"]:
        assert 0 <= score(level, text) <= 1


def test_a_prompt_has_the_rules_that_the_level_uses_and_no_par():
    level = tw.parse(
        "rules: thinkfun\npar: 77\nlimit: 9\nD = door a\nk = key a\nGkD\nB.O"
    )
    text = prompt(level)
    for words in (
        "slides",
        "GkD\nB.O",
        "D is a door named a",
        "at most 9",
        "No blue piece",
    ):
        assert words in text
    assert not any(word in text for word in ("77", "portal", "button"))
    assert moves_in(text.rpartition("Answer:")[2]) == ""
