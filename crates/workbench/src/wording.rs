//! The readers' messages for the page, whose user has no command line.

/// Each piece of advice that names a flag, and what the page says in its place.
const ADVICE: [(&str, &str); 11] = [
    (
        "give `--rules PRESET` or a `goal:` line",
        "choose a preset under Rules or add a `goal:` line",
    ),
    ("give `--rules PRESET`", "choose a preset under Rules"),
    (", or with `--invert` 0 and black", ""),
    (
        "if a cell takes N pixels, add `--cell-pixels N`",
        "scale the picture down to one pixel for each cell",
    ),
    ("reads each square as one", "scale it down to make each square one cell"),
    (
        "name the file's encoding with `--encoding`, such as euc-kr, shift_jis or windows-1252",
        "save the file as UTF-8",
    ),
    ("needs `--encoding`, such as utf-16le", "is not saved as UTF-8"),
    (" (`--memory`)", ""),
    (", or read it as white with `--threshold N`", " with black or white"),
    ("add `--invert`", "choose Invert"),
    (
        "give the least brightness that counts as white with `--threshold N`",
        "save it in just two colours",
    ),
];

pub fn without_flags(message: &str) -> String {
    let reworded =
        ADVICE.iter().fold(message.to_owned(), |text, (advice, own)| text.replace(advice, own));
    // This flag comes with a number, and is dropped.
    let dropped = reworded
        .split_once("`--cell-pixels ")
        .and_then(|(before, rest)| Some(format!("{before}{}", rest.split_once("` ")?.1)));
    dropped.unwrap_or(reworded)
}
