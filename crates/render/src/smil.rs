//! Animated SVG. It uses SMIL, which plays in an `img` element, where scripts do not.
//!
//! A viewer that cannot animate shows the start.

use std::collections::BTreeMap;

use super::board::Board;
use super::canvas::{Drawing, short};
use super::glide::Pose;
use super::ground::centre;
use super::items;
use super::motion::{Motion, Pace};
use super::pieces::Bonds;
use super::replay::{GridPoint, grid_point};
use super::timeline::{CLOSING, OPENING, Segment, Timeline};
use tiltwise_core::level::{Cell, Colour, Piece};

/// A pace as a Bézier curve: y = x², or y = x.
fn spline(pace: Pace) -> &'static str {
    match pace {
        Pace::Accelerating => ".33 0 .67 .33",
        Pace::Steady => "0 0 1 1",
    }
}

pub(crate) fn animation(timeline: &Timeline, speed: f32) -> Drawing {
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

fn motions<'a>(timeline: &'a Timeline) -> impl Iterator<Item = (&'a Segment, &'a Motion)> {
    timeline.segments.iter().filter_map(|segment| Some((segment, segment.motion.as_ref()?)))
}

fn gliding(timeline: &Timeline, clock: Clock) -> String {
    let (card, board) = (&timeline.card, &timeline.card.board);
    let mut footers = clock.shown(0.0, Some(OPENING), &card.footer(None));
    let mut loss_mark = String::new();
    for (segment, motion) in motions(timeline) {
        let turn = &segment.turn;
        let is_last = segment.end >= timeline.end();
        let until = if is_last { segment.start + motion.seconds } else { segment.end };
        footers += &clock.shown(segment.start, Some(until), &card.footer(Some(turn)));
        if is_last {
            footers += &clock.shown(until, None, &card.last_footer(turn));
            loss_mark = clock.shown(until, None, &board.loss_mark(turn));
        }
    }
    let pieces: String = tracks(timeline).iter().map(|track| track.markup(board, clock)).collect();
    card.on_board(&(switching_items(timeline, clock) + &pieces + &loss_mark)) + &footers
}

/// Each item, in sight at the times when it is there.
fn switching_items(timeline: &Timeline, clock: Clock) -> String {
    let (board, start) = (&timeline.card.board, timeline.card.board.level.start());
    let at_start = items::shown(board.level, &start);
    let mut switches: Vec<_> =
        board.item_cells.iter().map(|&cell| (cell, vec![(0.0, at_start(cell))])).collect();
    for (segment, motion) in motions(timeline) {
        let is_shown = items::shown(board.level, &segment.turn.after);
        for (cell, keys) in &mut switches {
            if keys[keys.len() - 1].1 != is_shown(*cell) {
                let time = motion.change_at(*cell).unwrap_or(motion.seconds);
                keys.push((segment.start + time, is_shown(*cell)));
            }
        }
    }
    let markup = |(cell, keys): (Cell, Vec<(f32, bool)>)| match keys[..] {
        [(_, false)] => String::new(),
        [(_, true)] => board.item(cell),
        _ => clock.switched(&keys, &board.item(cell)),
    };
    switches.into_iter().map(markup).collect()
}

/// A value at a time, and the pace at which it becomes the next.
type Key<T> = (f32, T, Pace);

/// One piece through the whole timeline.
struct Track {
    colour: Colour,
    places: Vec<Key<GridPoint>>,
    sizes: Vec<Key<f32>>,
    /// From each of these times on.
    bonds: Vec<(f32, Bonds)>,
}

fn tracks(timeline: &Timeline) -> Vec<Track> {
    let level = timeline.card.board.level;
    let (mut tracks, start) = (Vec::new(), level.start());
    let mut on_cell: BTreeMap<Cell, usize> = BTreeMap::new();
    for piece in level.pieces() {
        on_cell.insert(piece.cell, tracks.len());
        let places = vec![(0.0, grid_point(level, piece.cell), Pace::Accelerating)];
        let sizes = vec![(0.0, 1.0, Pace::Accelerating)];
        let bonds = vec![(0.0, Bonds::of(level, &start, *piece))];
        tracks.push(Track { colour: piece.colour, places, sizes, bonds });
    }
    for (segment, motion) in motions(timeline) {
        let before = std::mem::take(&mut on_cell);
        for glide in &motion.glides {
            let index = before[&glide.travel.origin];
            for pair in glide.poses.windows(2) {
                let time = |pose: Pose| segment.start + pose.time;
                let (track, pair) = (&mut tracks[index], [pair[0], pair[1]]);
                extend(&mut track.places, pair.map(|pose| (time(pose), pose.point, motion.pace)));
                extend(&mut track.sizes, pair.map(|pose| (time(pose), pose.size, motion.pace)));
            }
            if glide.travel.fate.stays() {
                let piece = Piece { cell: glide.travel.to, colour: glide.travel.colour };
                let bonds = Bonds::of(level, &segment.turn.after, piece);
                tracks[index].bonds.push((segment.start + motion.seconds, bonds));
                tracks[index].bonds.dedup_by_key(|key| key.1);
                on_cell.insert(piece.cell, index);
            }
        }
    }
    tracks
}

/// Adds a change from one value to another, if they differ.
fn extend<T: PartialEq>(keys: &mut Vec<Key<T>>, [from, to]: [Key<T>; 2]) {
    if from.1 != to.1 {
        keys.pop_if(|last| *last == from);
        keys.extend([from, to]);
    }
}

impl Track {
    fn markup(&self, board: &Board, clock: Clock) -> String {
        let place = |point| {
            let (x, y) = centre(point);
            format!("{} {}", short(x), short(y))
        };
        let size = |size| short(size).to_string();
        let scaling = (self.sizes.len() > 1).then(|| clock.transform("scale", &self.sizes, size));
        let look = |(number, &(from, bonds)): (usize, &(f32, Bonds))| {
            let piece = board.piece(self.colour, bonds, (0.0, 0.0), 1.0);
            let until = self.bonds.get(number + 1).map(|next| next.0);
            if self.bonds.len() == 1 { piece } else { clock.shown(from, until, &piece) }
        };
        format!(
            "<g transform=\"translate({})\">{}<g>{}{}</g></g>\n",
            place(self.places[0].1),
            clock.transform("translate", &self.places, place),
            scaling.unwrap_or_default(),
            String::from_iter(self.bonds.iter().enumerate().map(look)),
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

    fn transform<T: Copy>(self, kind: &str, keys: &[Key<T>], text: impl Fn(T) -> String) -> String {
        format!(
            r#"<animateTransform attributeName="transform" type="{kind}" {} calcMode="spline" keySplines="{}"/>"#,
            self.timing(&Vec::from_iter(keys.iter().map(|key| (key.0, text(key.1))))),
            Vec::from_iter(keys.iter().map(|key| spline(key.2))).join(";")
        )
    }

    /// `markup`, visible from one time until another, or until the end.
    fn shown(self, from: f32, until: Option<f32>, markup: &str) -> String {
        let before = (from > 0.0).then_some((0.0, false));
        let keys = [before, Some((from, true)), until.map(|until| (until, false))];
        self.switched(&Vec::from_iter(keys.into_iter().flatten()), markup)
    }

    /// `markup`, which from each of these times on is visible or not.
    fn switched(self, keys: &[(f32, bool)], markup: &str) -> String {
        let display = |&(time, is_on): &(f32, bool)| (time, if is_on { "inline" } else { "none" });
        let keys: Vec<_> = keys.iter().map(display).collect();
        format!(
            "<g display=\"{}\"><animate attributeName=\"display\" calcMode=\"discrete\" {}/>{markup}</g>\n",
            keys[0].1,
            self.timing(&keys)
        )
    }
}
