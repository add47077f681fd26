//! The look of each kind of piece, drawn around the origin in a cell 40 units wide.

use super::canvas::Canvas;
use super::fittings::turned;
use super::looks::{Looks, emblem};
use super::theme::{BLACK, Rgb, WHITE};
use tiltwise_core::level::{Colour, Move, PieceKind};

/// A piece is a disc unless its kind gives it another shape. Other kinds add marks to that.
#[deny(clippy::wildcard_enum_match_arm)]
pub(crate) fn sprite(canvas: &Canvas, looks: &Looks, colour: Colour) -> String {
    let (look, mut shape, mut marks) = (looks.colour(colour), None, String::new());
    let fill = look.colour;
    for kind in looks.kinds(colour) {
        match kind {
            PieceKind::Match => marks += &sparks(fill),
            PieceKind::Box => shape = Some(wooden_box(fill)),
            PieceKind::Mirror => marks += &arrows(canvas, &Move::ALL[2..]),
            PieceKind::Reverse => marks += &arrows(canvas, &Move::ALL),
            _ => unreachable!(),
        }
    }
    shape.unwrap_or_else(|| disc(fill)) + &marks + &emblem(canvas, look, fill.contrast())
}

fn disc(colour: Rgb) -> String {
    let (side, shine) = (colour.mixed(BLACK, 0.3), colour.mixed(WHITE, 0.5));
    format!(
        r#"<circle cy="1.4" r="14.6" fill="{side}"/><circle cy="-.5" r="14" fill="{colour}" stroke="{side}"/><path d="M-10.4-4.4A11 11 0 0 1-4-10.8" fill="none" stroke="{shine}" stroke-width="2" stroke-linecap="round"/>"#
    )
}

/// A frame of planks with a nail in each corner.
fn wooden_box(colour: Rgb) -> String {
    let (dark, light) = (colour.mixed(BLACK, 0.45), colour.mixed(WHITE, 0.35));
    format!(
        r#"<path d="M-14.5-14.5h29v29h-29Z" fill="{light}" stroke="{dark}" stroke-width="1.6"/><path d="M-9.5-9.5h19v19h-19Z" fill="{colour}"/><path d="M-14.5-9.5h29M-14.5 9.5h29M-9.5-9.5v19M9.5-9.5v19" stroke="{dark}" stroke-width="1.2"/><path d="M-12-12h.01M12-12h.01M-12 12h.01M12 12h.01" stroke="{dark}" stroke-width="2" stroke-linecap="round"/>"#
    )
}

/// A ring of dots, for a piece that can burst.
fn sparks(colour: Rgb) -> String {
    let ink = colour.contrast();
    format!(
        r#"<circle r="11.2" fill="none" stroke="{ink}" stroke-width="2.4" stroke-linecap="round" stroke-dasharray=".01 5.854"/>"#
    )
}

/// On each of these `sides`, an arrowhead that points back: a move that way sends the piece the other.
fn arrows(canvas: &Canvas, sides: &[Move]) -> String {
    let (ink, paper) = (canvas.palette.text, canvas.palette.paper);
    let arrow = |&side: &Move| {
        let turned = turned(side);
        format!(
            r#"<path d="M-5.5-18.5h11L0-10Z" {turned} fill="{ink}" stroke="{paper}" stroke-width="1.3" stroke-linejoin="round"/>"#
        )
    };
    sides.iter().map(arrow).collect()
}
