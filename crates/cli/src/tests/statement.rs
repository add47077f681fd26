//! The statement of a problem or a variant, in our own words.

use tiltwise_contest::Problem;
use tiltwise_judge::Variant;

const MARBLE_RULES: &str = include_str!("kit/marbles.tex");
const COIN_RULES: &str = include_str!("kit/coins.tex");

#[deny(clippy::wildcard_enum_match_arm)]
pub(super) fn name(variant: Variant) -> String {
    let name = match variant.problem {
        Problem::MarbleEscape1 => "Marble Escape 1",
        Problem::MarbleEscape2 => "Marble Escape 2",
        Problem::MarbleEscape3 => "Marble Escape 3",
        Problem::MarbleEscape4 => "Marble Escape 4",
        Problem::TwoCoins => "Two Coins",
        _ => unreachable!(),
    };
    match variant.limit {
        _ if variant.is_original() => name.to_owned(),
        Some(limit) => format!("{name} with a Limit of {limit}"),
        None => format!("{name} with No Limit"),
    }
}

/// What to print.
fn task(Variant { problem, limit }: Variant) -> String {
    let (one, moves) =
        if problem == Problem::TwoCoins { ("press", "presses") } else { ("tilt", "tilts") };
    let within = match limit {
        Some(1) => format!("in one {one}"),
        Some(limit) => format!("in at most ${limit}$ {moves}"),
        None => format!("in any number of {moves}"),
    };
    match problem {
        Problem::MarbleEscape1 => {
            format!("Print $1$ if the game can be won {within}, and $0$ if it cannot.")
        }
        Problem::MarbleEscape3 => format!(
            "If the game cannot be won {within}, print only $-1$. Otherwise print the fewest\n\
             tilts that win it, and on a second line those tilts as one word of the letters\n\
             \\texttt{{U}} (towards the first row), \\texttt{{D}} (the last row), \\texttt{{L}} (the \
             first column)\nand \\texttt{{R}} (the last column). Any shortest sequence is accepted."
        ),
        _ => format!(
            "Print the fewest {moves} that win the game, or $-1$ if it cannot be won {within}."
        ),
    }
}

pub(super) fn latex(variant: Variant) -> String {
    let rules = if variant.problem == Problem::TwoCoins { COIN_RULES } else { MARBLE_RULES };
    let (name, task) = (name(variant), task(variant));
    format!("\\problemname{{{name}}}\n\n{rules}\n\\section*{{Output}}\n\n{task}\n")
}

/// The same without its markup.
pub(super) fn plain(variant: Variant) -> String {
    let markup = [r"\problemname{", r"\section*{", r"\texttt{", "}", "$", r"\"];
    let text = latex(variant).replace(r"\le", "<=");
    markup.iter().fold(text, |text, mark| text.replace(mark, ""))
}
