//! The look of the tiles that have a direction, a name or two states, drawn like those of `sprites`.
//!
//! A name shows as a label as well as a colour, and a state as a shape.

use super::canvas::Canvas;
use super::lettering::TextStyle;
use super::names::NameLook;
use super::theme::{BLACK, Rgb, WHITE};
use tiltwise_core::level::Move;

const ARCH: &str = "M-13.5 17V-3a13.5 13.5 0 0 1 27 0V17Z";

/// The attribute that turns a shape which points up.
pub(crate) fn turned(direction: Move) -> String {
    format!(r#"transform="rotate({})""#, [0, 180, 270, 90][direction.index()])
}

/// A name's colour, moved towards that of text so that it stands out on the floor of either theme.
fn ink(canvas: &Canvas, look: &NameLook) -> Rgb {
    look.colour.mixed(canvas.palette.text, 0.22)
}

/// A name's label around a point. A single letter is `size` high.
fn label(canvas: &Canvas, look: &NameLook, (x, y): (f32, f32), size: f32, colour: Rgb) -> String {
    if look.label.is_empty() {
        return String::new();
    }
    let size = size / (0.72 + 0.28 * look.label.len() as f32);
    canvas.centred_text(&look.label, (x, y + size * 0.36), TextStyle::bold(size, colour))
}

/// The label of a door or a button, or without one a keyhole.
fn lock(canvas: &Canvas, look: &NameLook, y: f32, size: f32, colour: Rgb) -> String {
    if !look.label.is_empty() {
        return label(canvas, look, (0.0, y), size, colour);
    }
    format!(
        r#"<path d="M-1.5-.2a3.4 3.4 0 1 1 3 0L2.8 6.4H-2.8Z" transform="translate(0 {y}) scale({})" fill="{colour}"/>"#,
        size / 16.0
    )
}

/// A whirl.
pub(crate) fn portal(canvas: &Canvas, look: &NameLook) -> String {
    let (ink, tint) = (ink(canvas, look), canvas.palette.floor.mixed(look.colour, 0.2));
    let arm = |turn: u32| {
        format!(
            r#"<path d="M0-9.5C7-12 14-8 17.6 1 18.5-11 8-18 0-9.5Z" transform="rotate({})"/>"#,
            60 * turn
        )
    };
    let arms: String = (0..6).map(arm).collect();
    let eye = if look.label.is_empty() {
        format!(r#"<circle r="3" fill="{ink}"/>"#)
    } else {
        String::new()
    };
    format!(
        r#"<circle r="17" fill="{tint}"/><g fill="{}">{arms}</g><circle r="9.4" fill="{}" stroke="{ink}" stroke-width="1.4"/>{eye}{}"#,
        look.colour,
        canvas.palette.paper,
        label(canvas, look, (0.0, 0.0), 13.5, ink)
    )
}

/// Arrowheads between two rails, which stay in sight beside a piece.
pub(crate) fn one_way(canvas: &Canvas, direction: Move) -> String {
    let colour = canvas.palette.passage;
    let tint = canvas.palette.floor.mixed(colour, 0.16);
    format!(
        r#"<g {}><path d="M-17.5 17.5V-10L0-19 17.5-10V17.5Z" fill="{tint}"/><path d="M-17.5 17.5V-10L0-19 17.5-10V17.5" fill="none" stroke="{colour}" stroke-width="1.6" stroke-linecap="round" stroke-linejoin="round"/><path d="M-9-1 0-9 9-1M-9 10 0 2 9 10" fill="none" stroke="{colour}" stroke-width="4" stroke-linecap="round" stroke-linejoin="round"/></g>"#,
        turned(direction)
    )
}

/// Three points on a piece of wall.
pub(crate) fn spike(canvas: &Canvas, direction: Move) -> String {
    let palette = canvas.palette;
    let (steel, edge, tip) = (palette.wall.mixed(WHITE, 0.55), palette.wall, palette.bad);
    let points = "M-18 9-12-17-6 9 0-17 6 9 12-17 18 9Z";
    format!(
        r#"<g {}><path d="{points}" fill="{steel}"/><path d="M-12-17l6 26h-6ZM0-17l6 26h-6ZM12-17l6 26h-6Z" fill="{edge}"/><path d="{points}" fill="none" stroke="{edge}" stroke-linejoin="round"/><path d="M-12-17l2.3 10h-4.6ZM0-17l2.3 10h-4.6ZM12-17l2.3 10h-4.6Z" fill="{tip}" stroke="{tip}" stroke-linejoin="round"/><rect x="-19" y="8" width="38" height="11" rx="2.5" fill="{edge}"/></g>"#,
        turned(direction)
    )
}

/// A frame with its bars drawn back into it.
pub(crate) fn open_gate(canvas: &Canvas) -> String {
    let (iron, faint) =
        (canvas.palette.wall, canvas.palette.floor.mixed(canvas.palette.wall, 0.22));
    format!(
        r#"<path d="M-16-16h32v32h-32ZM-5.5-16v32M5.5-16v32M-16-5.5h32M-16 5.5h32" fill="none" stroke="{faint}" stroke-width="1.4"/><path d="M-5.5-17v4M5.5-17v4M-5.5 17v-4M5.5 17v-4M-17-5.5h4M-17 5.5h4M17-5.5h-4M17 5.5h-4" stroke="{iron}" stroke-width="2.6" stroke-linecap="round"/><path d="M-18-18h5v5h-5ZM13-18h5v5h-5ZM-18 13h5v5h-5ZM13 13h5v5h-5Z" fill="{iron}" stroke="{iron}" stroke-width="2" stroke-linejoin="round"/>"#
    )
}

/// The bars, over an open gate.
pub(crate) fn shut_gate(canvas: &Canvas) -> String {
    let (iron, gaps) = (canvas.palette.wall, canvas.palette.floor.mixed(canvas.palette.wall, 0.4));
    format!(
        r#"<rect x="-16.5" y="-16.5" width="33" height="33" fill="{gaps}" stroke="{iron}" stroke-width="5" stroke-linejoin="round"/><path d="M-5.5-16v32M5.5-16v32M-16-5.5h32M-16 5.5h32" stroke="{iron}" stroke-width="4"/>"#
    )
}

/// An empty doorway.
pub(crate) fn open_door(canvas: &Canvas, look: &NameLook) -> String {
    let ink = ink(canvas, look);
    format!(
        r#"<path d="M-17 17V0a17 17 0 0 1 34 0V17" fill="{}" stroke="{ink}" stroke-width="2.2" stroke-dasharray="4.6 3"/><path d="M-18.4 12h5.5v5.5h-5.5ZM12.9 12h5.5v5.5h-5.5Z" fill="{ink}"/>{}"#,
        canvas.palette.floor.mixed(look.colour, 0.1),
        lock(canvas, look, 3.0, 16.0, canvas.palette.floor.mixed(ink, 0.8))
    )
}

/// A door in a piece of wall, over an open one.
pub(crate) fn shut_door(canvas: &Canvas, look: &NameLook) -> String {
    let (colour, wall) = (look.colour, canvas.palette.wall);
    let (rim, seam) = (colour.mixed(WHITE, 0.55), colour.mixed(BLACK, 0.22));
    format!(
        r#"<rect x="-19" y="-19" width="38" height="38" rx="3" fill="{wall}"/><path d="{ARCH}" fill="{colour}" stroke="{rim}" stroke-width="1.6" stroke-linejoin="round"/><path d="M-12.7-4h4.5M-12.7 10h4.5" stroke="{seam}" stroke-width="2.4"/><circle cx="9.6" cy="4" r="1.5" fill="{rim}"/>{}"#,
        lock(canvas, look, 2.0, 16.0, colour.contrast())
    )
}

/// A push button on a plate, whose corners stay in sight under a piece.
pub(crate) fn button(canvas: &Canvas, look: &NameLook) -> String {
    let (colour, palette) = (look.colour, canvas.palette);
    let (plate, side) = (palette.floor.mixed(colour, 0.2), colour.mixed(BLACK, 0.35));
    format!(
        r#"<rect x="-17" y="-17" width="34" height="34" rx="6" fill="{plate}"/><path d="M-13-13h.01M13-13h.01M-13 13h.01M13 13h.01" stroke="{}" stroke-width="3.4" stroke-linecap="round"/><ellipse cy="4" rx="14.5" ry="9.5" fill="{}"/><path d="M-11.5-3.5v6a11.5 8 0 0 0 23 0v-6Z" fill="{side}"/><ellipse cy="-3.5" rx="11.5" ry="8.2" fill="{colour}"/>{}"#,
        ink(canvas, look),
        palette.floor.mixed(palette.muted, 0.6),
        lock(canvas, look, -3.5, 13.0, colour.contrast())
    )
}

/// A key, with its label or a hole in its bow.
pub(crate) fn key(canvas: &Canvas, look: &NameLook) -> String {
    let (colour, edge) = (look.colour, look.colour.mixed(canvas.palette.text, 0.45));
    let hole =
        format!(r#"<circle cx="-8" r="3.4" fill="{}" stroke="{edge}"/>"#, canvas.palette.floor);
    format!(
        r#"<path d="M.6-2.6A9 9 0 1 0 .6 2.6H7V8h3.6V2.6H13V9.5h4V-2.6Z" fill="{colour}" stroke="{edge}" stroke-width="1.2" stroke-linejoin="round"/>{}"#,
        if look.label.is_empty() {
            hole
        } else {
            label(canvas, look, (-8.0, 0.0), 13.0, colour.contrast())
        }
    )
}
