//! The look of each kind of cell, drawn around the origin in a cell 40 units wide.
//!
//! Each kind has a shape of its own, and each colour an emblem, so a grey print loses nothing.

use super::canvas::Canvas;
use super::looks::{Looks, emblem};
use super::theme::{BLACK, ColourLook, GEM, Rgb, WHITE};
use super::{fittings, pieces};
use tiltwise_core::level::{Colour, Move, Tile};

/// What always lies on the floor of a cell, and its item, which may come and go. Either may be empty.
#[deny(clippy::wildcard_enum_match_arm)]
pub(crate) fn tile(canvas: &Canvas, looks: &Looks, tile: Tile) -> [String; 2] {
    let look = |colour: Option<Colour>| colour.map(|colour| looks.colour(colour));
    let (fixed, item) = (|markup| [markup, String::new()], |markup| [String::new(), markup]);
    match tile {
        Tile::Floor | Tile::Wall | Tile::Outside => fixed(String::new()),
        Tile::Hole(colour) => fixed(hole(canvas, look(colour))),
        Tile::Pit(colour) => [filled_pit(canvas), pit(canvas, look(colour))],
        Tile::Target(colour) => fixed(target(canvas, look(colour))),
        Tile::Stop => fixed(stop(canvas)),
        Tile::Pickup => item(pickup()),
        Tile::Portal(name) => fixed(fittings::portal(canvas, looks.name(name))),
        Tile::OneWay(direction) => fixed(fittings::one_way(canvas, direction)),
        Tile::Spike(direction) => fixed(fittings::spike(canvas, direction)),
        Tile::Gate | Tile::ShutGate => [fittings::open_gate(canvas), fittings::shut_gate(canvas)],
        Tile::Door(name) => {
            [fittings::open_door, fittings::shut_door].map(|draw| draw(canvas, looks.name(name)))
        }
        Tile::Button(name) => fixed(fittings::button(canvas, looks.name(name))),
        Tile::Key(name) => item(fittings::key(canvas, looks.name(name))),
        _ => unreachable!(),
    }
}

/// The rim of a hole or pit, and the emblem at its bottom.
fn opening(canvas: &Canvas, look: Option<&ColourLook>) -> (Rgb, String) {
    match look {
        Some(look) => (look.colour, emblem(canvas, look, look.colour.mixed(WHITE, 0.2))),
        None => (canvas.palette.floor.mixed(canvas.palette.muted, 0.6), String::new()),
    }
}

fn hole(canvas: &Canvas, look: Option<&ColourLook>) -> String {
    let (dark, (rim, emblem)) = (canvas.palette.hole, opening(canvas, look));
    let side = dark.mixed(rim, 0.3);
    format!(
        r#"<circle r="15.6" fill="{side}" stroke="{rim}" stroke-width="2.4"/><ellipse cy="2" rx="13.6" ry="12.4" fill="{dark}"/>{emblem}"#
    )
}

fn pit(canvas: &Canvas, look: Option<&ColourLook>) -> String {
    let (dark, (rim, emblem)) = (canvas.palette.hole, opening(canvas, look));
    let (side, bottom) = (dark.mixed(rim, 0.5), dark.mixed(rim, 0.15));
    format!(
        r#"<rect x="-15" y="-15" width="30" height="30" rx="3" fill="{side}" stroke="{rim}" stroke-width="2.4"/><path d="M-14-14 14 14M14-14-14 14" stroke="{bottom}" stroke-width="1.2"/><rect x="-9.5" y="-9.5" width="19" height="19" rx="1" fill="{bottom}"/>{emblem}"#
    )
}

/// The faint patch that is left where a pit was.
fn filled_pit(canvas: &Canvas) -> String {
    let colour = canvas.palette.grid;
    format!(r#"<rect x="-15" y="-15" width="30" height="30" rx="3" fill="{colour}"/>"#)
}

/// Corners that stay in sight when a piece stands on the target.
fn target(canvas: &Canvas, look: Option<&ColourLook>) -> String {
    let colour =
        look.map_or(canvas.palette.muted, |look| look.colour.mixed(canvas.palette.text, 0.12));
    let tint = canvas.palette.floor.mixed(colour, 0.18);
    let any = || {
        format!(
            r#"<path d="M-5-5 5 5M5-5-5 5" stroke="{colour}" stroke-width="3" stroke-linecap="round"/>"#
        )
    };
    format!(
        r#"<rect x="-16.5" y="-16.5" width="33" height="33" rx="4" fill="{tint}"/><path d="M-16.5-8v-4.5q0-4 4-4h4.5M8-16.5h4.5q4 0 4 4v4.5M16.5 8v4.5q0 4-4 4h-4.5M-8 16.5h-4.5q-4 0-4-4v-4.5" fill="none" stroke="{colour}" stroke-width="2.6" stroke-linecap="round"/>{}"#,
        look.map_or_else(any, |look| emblem(canvas, look, colour))
    )
}

/// A studded mat in the shape of a stop sign.
fn stop(canvas: &Canvas) -> String {
    let tint = |share| canvas.palette.floor.mixed(canvas.palette.muted, share);
    let (mat, studs) = (tint(0.22), tint(0.75));
    format!(
        r#"<path d="M-8-18H8L18-8V8L8 18H-8L-18 8V-8Z" fill="{mat}" stroke="{studs}" stroke-width="1.5" stroke-linejoin="round"/><path d="M-4-11h9M-11-4h23M-11 4h23M-4 11h9" stroke="{studs}" stroke-width="3" stroke-linecap="round" stroke-dasharray=".01 7.4"/>"#
    )
}

fn pickup() -> String {
    let (edge, facet) = (GEM.mixed(BLACK, 0.35), GEM.mixed(WHITE, 0.6));
    format!(
        r#"<path d="M-6-8H6L11-2 0 11-11-2Z" fill="{GEM}"/><path d="M-6-8H6L11-2H-11Z" fill="{facet}"/><path d="M-6-8H6L11-2 0 11-11-2ZM-11-2H11M0-8-4.5-2 0 11 4.5-2Z" fill="none" stroke="{edge}" stroke-width="1.2" stroke-linejoin="round"/>"#
    )
}

/// The mark on the place where a game was lost.
pub(crate) fn loss_mark(canvas: &Canvas) -> String {
    let (bad, paper) = (canvas.palette.bad, canvas.palette.paper);
    format!(
        r#"<circle r="10" fill="{bad}" stroke="{paper}" stroke-width="2"/><path d="M-4-4 4 4M4-4-4 4" stroke="{paper}" stroke-width="2.6" stroke-linecap="round"/>"#
    )
}

/// An arrow about 12 units long.
pub(crate) fn arrow(direction: Move, colour: Rgb) -> String {
    let turned = fittings::turned(direction);
    format!(
        r#"<path d="M0 5.5V-5.5M-4.5-1 0-5.5 4.5-1" {turned} fill="none" stroke="{colour}" stroke-width="2" stroke-linecap="round" stroke-linejoin="round"/>"#
    )
}

/// One cell on its own, around the origin, for an editor's brushes.
pub fn icon(canvas: &Canvas, looks: &Looks, symbol: tiltwise_core::level::Symbol) -> String {
    let palette = canvas.palette;
    let paint = match symbol.tile {
        Tile::Wall => format!(r#"fill="{}""#, palette.wall),
        Tile::Outside => format!(
            r#"transform="scale(.9)" fill="none" stroke="{}" stroke-width="2" stroke-dasharray="4""#,
            palette.muted
        ),
        _ => format!(r#"fill="{}""#, palette.floor),
    };
    let [fixed, item] = tile(canvas, looks, symbol.tile);
    format!(
        r#"<rect x="-20" y="-20" width="40" height="40" rx="7" {paint}/>{fixed}{}{}"#,
        if symbol.tile == Tile::Gate { "" } else { &item },
        symbol
            .piece
            .map(|colour| pieces::sprite(canvas, looks, colour, Default::default()))
            .unwrap_or_default()
    )
}
