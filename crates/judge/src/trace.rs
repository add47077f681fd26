//! The queue of the textbook search, to lay beside a learner's debugging output.

use std::fmt::Write;

use crate::{Locale, say};
use tiltwise_core::format::printable;
use tiltwise_core::level::{Colour, Level, Loss, Move, Status, letters};
use tiltwise_core::runtime::{Context, Stop};
use tiltwise_search::{Successor, Textbook};

/// More than any contest board has within its limit, and more than anyone reads.
const MOST_POSITIONS: usize = 10_000;
/// The same for a level with many pieces, whose lines are long.
const MOST_BYTES: usize = 8 << 20;

pub fn parse_order(text: &str) -> Result<[Move; 4], &'static str> {
    let text = text.to_ascii_uppercase();
    let mut order = Move::ALL;
    order.sort_by_key(|direction| text.find(direction.letter()));
    (letters(&order) == text).then_some(order).ok_or("expected U, D, L and R once each, as in RLDU")
}

pub struct Trace<'a> {
    pub level: &'a Level,
    /// The order in which the search tries the moves.
    pub order: [Move; 4],
    pub locale: Locale,
    /// The words for a piece's colour and for a move that loses, which the judge's catalogues lack.
    pub colour: &'a dyn Fn(Colour) -> &'a str,
    pub loss: &'a dyn Fn(Loss) -> String,
}

impl Trace<'_> {
    /// Adds each position that leaves the queue, and where its moves lead.
    ///
    /// # Errors
    ///
    /// If a budget ends that early. The text then says so.
    pub fn add_to(&self, text: &mut String, context: &Context) -> Result<(), Stop> {
        let Trace { level, order, locale, .. } = *self;
        if level.status(&level.start()) != Status::Playing {
            let _ = writeln!(text, "\n{}", say!(locale, "trace.over"));
            return Ok(());
        }
        let _ = writeln!(text, "\n{}", say!(locale, "trace.start", order = letters(&order)));
        let ending = self.add_search(text, context);
        let last = ending.clone().unwrap_or_else(|stop| say!(locale, "trace.stop", stop = stop));
        let _ = writeln!(text, "\n{last}");
        ending.map(drop)
    }

    /// Returns why the search ends.
    fn add_search(&self, text: &mut String, context: &Context) -> Result<String, Stop> {
        let Trace { level, order, locale, .. } = *self;
        let search = &mut Textbook::new(level, order);
        while let Some(number) = search.front() {
            let depth = search.nodes()[number].depth;
            if level.limit().is_some_and(|limit| depth >= limit) {
                return Ok(say!(locale, "trace.limit", number = number, moves = depth));
            } else if number == MOST_POSITIONS || text.len() > MOST_BYTES {
                return Ok(say!(locale, "trace.long", count = number));
            }
            context.check()?;
            // The text is copied once, and the queue takes less than a few times what its text does.
            context.require((8 * text.len() + 512 * level.pieces().len()) as u64)?;
            let taken = say!(locale, "trace.take", number = number, depth = depth);
            let _ = writeln!(text, "\n{taken}: {}", self.describe(search, number));
            for (direction, successor) in search.expand() {
                let leads_to = |key, other| {
                    say!(locale, key, pieces = self.describe(search, other), number = other)
                };
                let result = match successor {
                    Successor::Seen(same) if same == number => say!(locale, "trace.still"),
                    Successor::Seen(old) => leads_to("trace.seen", old),
                    Successor::Queued(new) => leads_to("trace.queued", new),
                    Successor::Loses(turn) => {
                        printable(&turn.loss().map(self.loss).unwrap_or_default())
                    }
                    Successor::Wins => {
                        let _ = writeln!(text, "  {direction}  {}", say!(locale, "trace.wins"));
                        let moves = format!("{}{direction}", letters(&search.moves_to(number)));
                        return Ok(say!(locale, "trace.won", depth = depth + 1, moves = moves));
                    }
                };
                let _ = writeln!(text, "  {direction}  {result}");
            }
            let queue = match (search.front(), search.nodes().len() - 1) {
                (None, _) => say!(locale, "trace.queue-empty"),
                (Some(front), back) if front == back => {
                    say!(locale, "trace.queue-one", front = front)
                }
                (Some(front), back) => say!(locale, "trace.queue", front = front, back = back),
            };
            let _ = writeln!(text, "  {queue}");
        }
        Ok(say!(locale, "trace.no-win", count = search.nodes().len()))
    }

    fn describe(&self, search: &Textbook, number: usize) -> String {
        let (node, pieces) = (&search.nodes()[number], self.level.pieces());
        let is_one_colour = pieces.windows(2).all(|pair| pair[0].colour == pair[1].colour);
        let mut words = Vec::from_iter(node.pieces.iter().map(|&(colour, (row, column))| {
            let name = if is_one_colour { "" } else { (self.colour)(colour) };
            format!("{} ({row}, {column})", printable(name)).trim_start().to_owned()
        }));
        let used = node.position.spent.len();
        words.extend((used > 0).then(|| say!(self.locale, "trace.used", count = used)));
        words.join(" ")
    }
}
