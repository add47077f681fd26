//! The look of each kind of piece, drawn around the origin in a cell 40 units wide.

use super::canvas::{Canvas, Point};
use super::fittings::turned;
use super::looks::{Looks, emblem};
use super::theme::{BLACK, Rgb, WHITE};
use tiltwise_core::level::{Colour, Level, Move, Piece, PieceKind, Position};

/// Where a piece's body goes on beyond its own cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bonds {
    /// In the order of [`Move::ALL`].
    pub sides: [bool; 4],
    /// By the side above or below, and then the left or the right: all four cells around that corner.
    pub corners: [[bool; 2]; 2],
}

impl Bonds {
    pub fn of(level: &Level, position: &Position, Piece { cell, colour }: Piece) -> Bonds {
        if !level.rules().is_kind(colour, PieceKind::Stick) {
            return Bonds::default();
        }
        let bound = |cell, side| {
            level.beside(cell, side).filter(|&next| position.colour_at(next) == Some(colour))
        };
        let round = |first, second| bound(bound(cell, first)?, second);
        let is_filled = |upright, across| round(upright, across).and(round(across, upright));
        let corners = |upright: Move| upright.across().map(|it| is_filled(upright, it).is_some());
        Bonds {
            sides: Move::ALL.map(|side| bound(cell, side).is_some()),
            corners: [Move::Up, Move::Down].map(corners),
        }
    }
}

/// A piece is a disc unless its kind gives it another shape. Other kinds add marks to that.
#[deny(clippy::wildcard_enum_match_arm)]
pub(crate) fn sprite(canvas: &Canvas, looks: &Looks, colour: Colour, bonds: Bonds) -> String {
    let (look, mut shape, mut marks) = (looks.colour(colour), None, String::new());
    let fill = look.colour;
    for kind in looks.kinds(colour) {
        match kind {
            PieceKind::Match => marks += &sparks(fill),
            PieceKind::Stick => shape = Some(slab(fill, bonds)),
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

/// A rounded square that reaches over to the cells of its body, with an outline round the whole.
fn slab(colour: Rgb, bonds: Bonds) -> String {
    // Each layer ends a little further past the cell than the one below, so that no seam shows.
    let layer = |colour: Rgb, half: f32, far: f32| {
        let towards = |side: Move| {
            let (down, right) = side.offset();
            (right as f32 * far, down as f32 * far)
        };
        let mut path = String::new();
        let mut block = |(x0, y0): Point, (x1, y1): Point| {
            let (left, right, top, bottom) = (x0.min(x1), x0.max(x1), y0.min(y1), y0.max(y1));
            path += &format!("M{left} {top}H{right}V{bottom}H{left}Z");
        };
        for side in Move::ALL.into_iter().filter(|side| bonds.sides[side.index()]) {
            match towards(side) {
                (_, y) if side.is_vertical() => block((-half, 0.0), (half, y)),
                (x, _) => block((0.0, -half), (x, half)),
            }
        }
        for (corners, y) in bonds.corners.into_iter().zip([-far, far]) {
            for (_, x) in corners.into_iter().zip([-far, far]).filter(|corner| corner.0) {
                block((0.0, 0.0), (x, y));
            }
        }
        let (corner, side, radius) = (-half, 2.0 * half, half - 7.0);
        format!(
            r#"<g fill="{colour}"><rect x="{corner}" y="{corner}" width="{side}" height="{side}" rx="{radius}"/><path d="{path}"/></g>"#
        )
    };
    layer(colour.mixed(BLACK, 0.4), 15.0, 20.5) + &layer(colour, 13.0, 22.5)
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
