//! Animated SVG. It uses SMIL, which plays in an `img` element, where scripts do not.
//!
//! A viewer that cannot animate shows the start.

use std::collections::BTreeMap;

use super::board::Board;
use super::canvas::{Drawing, short};
use super::replay::{DROP, GridPoint, grid_point};
use super::timeline::{CLOSING, OPENING, Timeline};
use crate::level::{Cell, Colour};

/// The Bézier curve of y = x².
const ACCELERATING: &str = ".33 0 .67 .33";

pub(super) fn animation(timeline: &Timeline, speed: f32) -> Drawing {
    let clock = Clock { length: timeline.end() + CLOSING, speed };
    let moving =
        if timeline.glides { gliding(timeline, clock) } else { time_lapse(timeline, clock) };
    timeline.card.drawing(timeline.card.backdrop() + &moving)
}

fn time_lapse(timeline: &Timeline, clock: Clock) -> String {
    let mut markup = clock.shown(0.0, Some(OPENING), &timeline.opening());
    for segment in &timeline.segments {
        let until = Some(segment.end).filter(|&end| end < timeline.end());
        markup += &clock.shown(segment.start, until, &timeline.at_rest(&segment.turn));
    }
    markup
}

fn gliding(timeline: &Timeline, clock: Clock) -> String {
    let (card, board) = (&timeline.card, &timeline.card.board);
    let mut footers = clock.shown(0.0, Some(OPENING), &card.footer(None));
    let (mut items, mut loss_mark, mut last) = (String::new(), String::new(), &board.level.start());
    for segment in &timeline.segments {
        let turn = &segment.turn;
        for (cell, time) in turn.spends(board.level) {
            items += &clock.shown(0.0, Some(segment.start + time), &board.item(cell));
        }
        let is_last = segment.end >= timeline.end();
        let until = if is_last { segment.start + turn.seconds() } else { segment.end };
        footers += &clock.shown(segment.start, Some(until), &card.footer(Some(turn)));
        if is_last {
            footers += &clock.shown(until, None, &card.last_footer(turn));
            loss_mark = clock.shown(until, None, &board.loss_mark(turn));
        }
        last = &turn.after;
    }
    items.extend(board.unspent(last).map(|cell| board.item(cell)));
    let pieces: String = tracks(timeline).iter().map(|track| track.markup(board, clock)).collect();
    card.on_board(&(items + &pieces + &loss_mark)) + &footers
}

/// One piece through the whole timeline.
struct Track {
    colour: Colour,
    /// Where it is at each of these times.
    places: Vec<(f32, GridPoint)>,
    drops_at: Option<f32>,
}

fn tracks(timeline: &Timeline) -> Vec<Track> {
    let level = timeline.card.board.level;
    let mut tracks = Vec::new();
    let mut on_cell: BTreeMap<Cell, usize> = BTreeMap::new();
    for piece in level.pieces() {
        on_cell.insert(piece.cell, tracks.len());
        let places = vec![(0.0, grid_point(level, piece.cell))];
        tracks.push(Track { colour: piece.colour, places, drops_at: None });
    }
    for segment in &timeline.segments {
        let before = std::mem::take(&mut on_cell);
        for glide in &segment.turn.glides {
            let (index, arrival) = (before[&glide.travel.from], segment.start + glide.seconds);
            if glide.from != glide.to {
                tracks[index].places.extend([(segment.start, glide.from), (arrival, glide.to)]);
            }
            if glide.drops {
                tracks[index].drops_at = Some(arrival);
            } else {
                on_cell.insert(glide.travel.to, index);
            }
        }
    }
    tracks
}

impl Track {
    fn markup(&self, board: &Board, clock: Clock) -> String {
        let key = |&(time, point): &(f32, GridPoint)| {
            let (x, y) = Board::centre(point);
            (time, format!("{} {}", short(x), short(y)))
        };
        let places: Vec<_> = self.places.iter().map(key).collect();
        let shrink = |time: f32| {
            let sizes = [(0.0, "1"), (time, "1"), (time + DROP, "0")];
            clock.transform("scale", &sizes.map(|(time, size)| (time, size.to_owned())))
        };
        format!(
            "<g transform=\"translate({})\">{}<g>{}{}</g></g>\n",
            places[0].1,
            clock.transform("translate", &places),
            self.drops_at.map(shrink).unwrap_or_default(),
            board.piece(self.colour),
        )
    }
}

#[derive(Clone, Copy)]
struct Clock {
    length: f32,
    speed: f32,
}

impl Clock {
    /// The attributes of a loop through `keys`, each a time and a value. The last value stays.
    fn timing(self, keys: &[(f32, impl AsRef<str>)]) -> String {
        let times: String = keys.iter().map(|key| format!("{:.5};", key.0 / self.length)).collect();
        let values: Vec<_> = keys.iter().chain(keys.last()).map(|key| key.1.as_ref()).collect();
        format!(
            r#"dur="{}s" repeatCount="indefinite" keyTimes="{times}1" values="{}""#,
            short(self.length / self.speed),
            values.join(";")
        )
    }

    fn transform(self, kind: &str, keys: &[(f32, String)]) -> String {
        format!(
            r#"<animateTransform attributeName="transform" type="{kind}" {} calcMode="spline" keySplines="{}"/>"#,
            self.timing(keys),
            vec![ACCELERATING; keys.len()].join(";")
        )
    }

    /// `markup`, visible from one time until another, or until the end.
    fn shown(self, from: f32, until: Option<f32>, markup: &str) -> String {
        let before = (from > 0.0).then_some((0.0, "none"));
        let keys = [before, Some((from, "inline")), until.map(|until| (until, "none"))];
        let keys: Vec<_> = keys.into_iter().flatten().collect();
        format!(
            "<g display=\"{}\"><animate attributeName=\"display\" calcMode=\"discrete\" {}/>{markup}</g>\n",
            keys[0].1,
            self.timing(&keys)
        )
    }
}
