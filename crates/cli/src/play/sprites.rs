//! The look of each piece and tile in characters. None needs its colour to be known.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;

use super::colours::ColourDepth;
use tiltwise_core::level::{Colour, PieceKind, Tile};
use tiltwise_render::{ColourLook, Emblem, GEM, GridPoint, Looks, Palette};

pub(super) const PALETTE: Palette = Palette::DARK;

/// The columns and rows from one cell to the next. With one row there is no lattice.
pub(super) type Pitch = (usize, usize);

/// A look in a large cell and in a small one, and the sign that replaces the `@` in them.
type Shape = ([&'static str; 3], &'static str, &'static str);

/// In the order of [`Move::ALL`](tiltwise_core::level::Move::ALL).
const ONE_WAYS: [Shape; 4] = [
    (["│ ↑ │", "│ @ │", "│ ↑ │"], "↑@↑", "↑"),
    (["│ ↓ │", "│ @ │", "│ ↓ │"], "↓@↓", "↓"),
    (["─────", "← @ ←", "─────"], "←@←", "←"),
    (["─────", "→ @ →", "─────"], "→@→", "→"),
];
const SPIKES: [Shape; 4] = [
    (["Λ Λ Λ", "│ │ │", "┷━┷━┷"], "Λ@Λ", "Λ"),
    (["┯━┯━┯", "│ │ │", "V V V"], "V@V", "V"),
    (["<───┨", "<───┨", "<───┨"], "<@┨", "<"),
    (["┠───>", "┠───>", "┠───>"], "┠@>", ">"),
];

/// `has_item` tells of a pit, pickup or key that it is still there, and of a door or gate that it is
/// shut.
#[deny(clippy::wildcard_enum_match_arm)]
fn shape(tile: Tile, has_item: bool) -> Option<Shape> {
    Some(match tile {
        Tile::Floor | Tile::Wall | Tile::Outside => return None,
        Tile::Pit(_) | Tile::Pickup | Tile::Key(_) if !has_item => return None,
        Tile::Hole(_) => (["╭───╮", "│ @ │", "╰───╯"], "(@)", "O"),
        Tile::Pit(_) => (["╔═══╗", "║ @ ║", "╚═══╝"], "[@]", "U"),
        Tile::Target(_) => (["┌   ┐", "  @  ", "└   ┘"], "›@‹", "×"),
        Tile::Stop => (["░░░░░", "░░@░░", "░░░░░"], "░@░", "░"),
        Tile::Pickup => (["     ", "  @  ", "     "], " @ ", "$"),
        Tile::Portal(_) => (["╭~~~╮", "{ @ }", "╰~~~╯"], "{@}", "@"),
        Tile::OneWay(direction) => ONE_WAYS[direction.index()],
        Tile::Spike(direction) => SPIKES[direction.index()],
        Tile::Gate | Tile::ShutGate if has_item => (["┏┳┳┳┓", "┣╋@╋┫", "┗┻┻┻┛"], "╋@╋", "╋"),
        Tile::Gate | Tile::ShutGate => (["┌┬┬┬┐", "├ @ ┤", "└┴┴┴┘"], "├@┤", ":"),
        Tile::Door(_) if has_item => (["▓▓▓▓▓", "▓ @ ▓", "▓▓▓▓▓"], "▓@▓", "▓"),
        Tile::Door(_) => (["╭╌╌╌╮", "╎ @ ╎", "╵   ╵"], "╎@╎", "∩"),
        Tile::Button(_) => ([" ┌─┐ ", " │@│ ", "═╧═╧═"], "_@_", "⊥"),
        Tile::Key(_) => (["╭─╮  ", "│@├╥╖", "╰─╯  "], "@╥╖", "¬"),
        _ => unreachable!(),
    })
}

/// The marks on the left and the right of a piece's emblem.
#[deny(clippy::wildcard_enum_match_arm)]
fn marks(kind: PieceKind) -> [char; 2] {
    match kind {
        PieceKind::Match => ['*', '*'],
        PieceKind::Stick => ['+', '+'],
        PieceKind::Box => ['[', ']'],
        PieceKind::Mirror => ['↔', '↔'],
        PieceKind::Reverse => ['↔', '↕'],
        _ => unreachable!(),
    }
}

fn emblem(look: &ColourLook) -> &str {
    match &look.emblem {
        Emblem::Triangle => "▲",
        Emblem::Diamond => "◆",
        Emblem::Square => "■",
        Emblem::Star => "★",
        Emblem::Ring => "●",
        Emblem::Label(label) => label,
    }
}

pub(super) struct Sprites {
    pub(super) looks: Looks,
    pub(super) depth: ColourDepth,
}

pub(super) struct Sprite<'a> {
    large: [String; 3],
    small: String,
    sign: &'a str,
    /// The sign where there is room for nothing else.
    alone: &'a str,
    rim: Style,
    middle: Style,
}

impl Sprites {
    pub(super) fn tile(&self, tile: Tile, has_item: bool) -> Option<Sprite<'_>> {
        let (large, small, plain) = shape(tile, has_item)?;
        let coloured = tile.colour().map(|colour| self.looks.colour(colour));
        let named = tile.name().map(|name| self.looks.name(name));
        let (front, sign) = match (coloured, named, tile) {
            (Some(look), ..) => (look.colour, emblem(look)),
            (_, Some(look), _) if !look.label.is_empty() => (look.colour, &*look.label),
            (_, Some(look), Tile::Key(_)) => (look.colour, "o"),
            (_, Some(look), Tile::Door(_) | Tile::Button(_)) => (look.colour, "∩"),
            (_, Some(look), _) => (look.colour, plain),
            (.., Tile::Pickup) => (GEM, plain),
            (.., Tile::OneWay(_)) => (PALETTE.passage, plain),
            (.., Tile::Spike(_)) => (PALETTE.bad, plain),
            _ => (PALETTE.muted, plain),
        };
        let is_deep = matches!(tile, Tile::Hole(_) | Tile::Pit(_));
        // A label alone would not tell a door from its key, nor show its state.
        let is_lock = matches!(tile, Tile::Door(_) | Tile::Button(_) | Tile::Key(_));
        Some(Sprite {
            large: large.map(str::to_owned),
            small: small.to_owned(),
            sign,
            alone: if is_lock { plain } else { sign },
            rim: self.depth.on(front, PALETTE.floor),
            middle: self.depth.on(front, if is_deep { PALETTE.hole } else { PALETTE.floor }),
        })
    }

    /// Around its emblem, a piece has the marks of its kinds and the small look of its `ground`. The
    /// right goes to a kind, as that side is shown in the narrowest cells too.
    pub(super) fn piece(&self, colour: Colour, ground: Tile) -> Sprite<'_> {
        let look = self.looks.colour(colour);
        let (ground, kinds) = (shape(ground, false), Vec::from_iter(self.looks.kinds(colour)));
        let small = match (ground.map(|shape| shape.1), kinds.first().zip(kinds.last())) {
            (ground, None) => ground.unwrap_or(" @ ").to_owned(),
            (ground, Some((&first, &last))) => {
                let left = ground.and_then(|it| it.chars().next()).filter(|&it| it != '@');
                format!("{}@{}", left.unwrap_or(marks(first)[0]), marks(last)[1])
            }
        };
        let [top, left, right, bottom] = match kinds.last() {
            Some(PieceKind::Box) => ["┏━━━┓", "┃", "┃", "┗━━━┛"],
            // Without colours, solid blocks are a wall.
            Some(PieceKind::Stick) if matches!(self.depth, ColourDepth::None) => {
                ["▒▒▒▒▒", "▒", "▒", "▒▒▒▒▒"]
            }
            Some(PieceKind::Stick) => ["█████", "█", "█", "█████"],
            _ => ["▗▄▄▄▖", "▐", "▌", "▝▀▀▀▘"],
        };
        Sprite {
            large: [top.to_owned(), format!("{left}{small}{right}"), bottom.to_owned()],
            small,
            sign: emblem(look),
            alone: emblem(look),
            rim: self.depth.on(look.colour, PALETTE.floor),
            // Reversed, a piece stands out without colours too.
            middle: self.depth.on(look.colour, look.colour.contrast()).reversed(),
        }
    }
}

impl Sprite<'_> {
    /// What fills the gap between two pieces of a body that look like this.
    pub(super) fn bond(&self) -> Sprite<'_> {
        let row = &self.large[0];
        let sign = &row[..row.len() / 5];
        let (large, small) = (std::array::from_fn(|_| row.clone()), format!("{sign}@{sign}"));
        Sprite { large, small, sign, alone: sign, rim: self.rim, middle: self.rim }
    }

    pub(super) fn stamp(
        &self,
        (column, row): GridPoint,
        pitch: Pitch,
        area: Rect,
        buffer: &mut Buffer,
    ) {
        // A sign, and what follows it in the picture, to tell a hole from a pit.
        let narrow = String::from_iter(self.small.chars().skip_while(|&it| it != '@').take(2));
        let (rows, sign) = match pitch {
            (8, _) => (&self.large[..], self.sign),
            (4, _) => (std::slice::from_ref(&self.small), self.sign),
            (_, 1) => (&[narrow][..], self.sign),
            _ => (&["@".to_owned()][..], self.alone),
        };
        let width = rows[0].chars().count();
        let corner = |place: f32, pitch: usize, size: usize| {
            (place * pitch as f32).round() as isize + (pitch + 1 - size) as isize / 2
        };
        let (left, top) = (corner(column, pitch.0, width), corner(row, pitch.1, rows.len()));
        for (down, text) in rows.iter().enumerate() {
            // A sign of two letters also takes the place after it.
            let (before, after) = text.split_once('@').unwrap_or((text, ""));
            let sign = if text.contains('@') { sign } else { "" };
            let after = after.chars().skip(sign.chars().count().saturating_sub(1));
            for (along, character) in before.chars().chain(sign.chars()).chain(after).enumerate() {
                let (x, y) = (left + along as isize, top + down as isize);
                if (0..area.width as isize).contains(&x) && (0..area.height as isize).contains(&y) {
                    let is_rim = rows.len() > 1 && (down != 1 || along == 0 || along == width - 1);
                    let cell = &mut buffer[(area.x + x as u16, area.y + y as u16)];
                    cell.reset();
                    cell.set_char(character).set_style(if is_rim { self.rim } else { self.middle });
                }
            }
        }
    }
}
