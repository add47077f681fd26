//! `--trace`: the queue of the textbook search, to lay beside a learner's debugging output.

use std::fmt::Write;

use crate::Exit;
use crate::output::{grouped, printable};
use tiltwise_core::level::{Level, Move, Status, counted, letters};
use tiltwise_core::runtime::{Context, Stop};
use tiltwise_search::{Successor, Textbook};

/// More than any contest board has within its limit, and more than anyone reads.
const MOST_POSITIONS: usize = 10_000;
/// The same for a level with many pieces, whose lines are long.
const MOST_BYTES: usize = 8 << 20;

pub(super) fn parse_order(text: &str) -> Result<[Move; 4], &'static str> {
    let text = text.to_ascii_uppercase();
    let mut order = Move::ALL;
    order.sort_by_key(|direction| text.find(direction.letter()));
    (letters(&order) == text).then_some(order).ok_or("expected U, D, L and R once each, as in RLDU")
}

/// Adds each position that leaves the queue, and where its moves lead. If a budget ends that early,
/// the text says so.
pub(super) fn add_trace(
    text: &mut String,
    level: &Level,
    order: [Move; 4],
    context: &Context,
) -> Exit {
    if level.status(&level.start()) != Status::Playing {
        *text += "\nThe game is over at the start, so there is no search to trace.\n";
        return Exit::Answered;
    }
    let _ = writeln!(
        text,
        "\nBreadth-first search, trying the moves in the order {}. Cells are (row, column), from 0.",
        letters(&order)
    );
    let ending = trace(text, level, &mut Textbook::new(level, order), context);
    let exit = if ending.is_ok() { Exit::Answered } else { Exit::BudgetSpent };
    let ending = ending.unwrap_or_else(|stop| format!("The rest is not shown: {stop}."));
    let _ = writeln!(text, "\n{ending}");
    exit
}

/// Returns why the search ends.
fn trace(
    text: &mut String,
    level: &Level,
    search: &mut Textbook,
    context: &Context,
) -> Result<String, Stop> {
    while let Some(number) = search.front() {
        let depth = search.nodes()[number].depth;
        if level.limit().is_some_and(|limit| depth >= limit) {
            let moves = counted(depth, "move");
            return Ok(format!("#{number} took {moves}, which is the limit, so the search ends."));
        } else if number == MOST_POSITIONS || text.len() > MOST_BYTES {
            return Ok(format!("The trace ends here, after {} positions.", grouped(number as u64)));
        }
        context.check()?;
        // The text is copied once, and the queue takes less than a few times what its text does.
        context.require((8 * text.len() + 512 * level.pieces().len()) as u64)?;
        let _ =
            writeln!(text, "\ntake #{number}, depth {depth}: {}", describe(level, search, number));
        for (direction, successor) in search.expand() {
            let result = match successor {
                Successor::Seen(same) if same == number => "nothing moves".to_owned(),
                Successor::Seen(old) => format!("{}, seen as #{old}", describe(level, search, old)),
                Successor::Queued(new) => {
                    format!("{}, queued as #{new}", describe(level, search, new))
                }
                Successor::Loses(turn) => {
                    let loss = turn.loss().map(|loss| printable(&level.describe_loss(loss)));
                    format!("loses: {}", loss.unwrap_or_default())
                }
                Successor::Wins => {
                    let _ = writeln!(text, "  {direction}  wins");
                    let (moves, length) = (letters(&search.moves_to(number)), depth + 1);
                    return Ok(format!("The first win is at depth {length}: {moves}{direction}."));
                }
            };
            let _ = writeln!(text, "  {direction}  {result}");
        }
        let _ = match (search.front(), search.nodes().len() - 1) {
            (None, _) => writeln!(text, "  queue: empty"),
            (Some(front), back) if front == back => writeln!(text, "  queue: #{front}"),
            (Some(front), back) => writeln!(text, "  queue: #{front} to #{back}"),
        };
    }
    Ok(format!(
        "The queue is empty after {}, and no move wins.",
        counted(search.nodes().len(), "position")
    ))
}

fn describe(level: &Level, search: &Textbook, number: usize) -> String {
    let node = &search.nodes()[number];
    let is_one_colour = level.pieces().windows(2).all(|pair| pair[0].colour == pair[1].colour);
    let mut words = Vec::from_iter(node.pieces.iter().map(|&(colour, (row, column))| {
        let name = if is_one_colour { "" } else { level.colour_name(colour) };
        format!("{} ({row}, {column})", printable(name)).trim_start().to_owned()
    }));
    let used = node.position.spent.len();
    words.extend((used > 0).then(|| format!("with {} used up", counted(used, "tile"))));
    words.join(" ")
}
