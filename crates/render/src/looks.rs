//! What tells one colour or name of a level from another.

use super::canvas::Canvas;
use super::lettering::TextStyle;
use super::names::NameLook;
use super::theme::{ColourLook, Emblem, Rgb};
use tiltwise_core::level::{Colour, Level, Name, PieceKind, Rules};

/// How each colour and each name of a level looks, by its index.
pub struct Looks {
    colours: Vec<ColourLook>,
    names: Vec<NameLook>,
    rules: Rules,
}

impl Looks {
    pub fn of(level: &Level) -> Looks {
        Looks::with_names(level, &level.draft().names)
    }

    /// `texts` are those of the names after [`Name::NONE`], of which an editor may have added some.
    pub fn with_names(level: &Level, texts: &[String]) -> Looks {
        let names = [NameLook::NONE].into_iter().chain(NameLook::all(texts)).collect();
        Looks { colours: ColourLook::all(level), names, rules: level.rules().clone() }
    }

    pub fn colour(&self, colour: Colour) -> &ColourLook {
        &self.colours[colour.index()]
    }

    /// The kinds of a colour's pieces.
    pub fn kinds(&self, colour: Colour) -> impl Iterator<Item = PieceKind> + '_ {
        PieceKind::ALL.iter().copied().filter(move |&kind| self.rules.is_kind(colour, kind))
    }

    pub fn name(&self, name: Name) -> &NameLook {
        &self.names[name.index()]
    }
}

pub(crate) fn emblem(canvas: &Canvas, look: &ColourLook, colour: Rgb) -> String {
    let path = match &look.emblem {
        Emblem::Triangle => "M0-7 6.6 4.6H-6.6Z",
        Emblem::Diamond => "M0-7.6 6 0 0 7.6-6 0Z",
        Emblem::Square => "M-4.8-4.8h9.6v9.6h-9.6Z",
        Emblem::Star => "M0-7.8 2-2.7 7.4-2.4 3.2 1 4.6 6.3 0 3.4-4.6 6.3-3.2 1-7.4-2.4-2-2.7Z",
        Emblem::Ring => {
            return format!(r#"<circle r="5.6" fill="none" stroke="{colour}" stroke-width="3"/>"#);
        }
        Emblem::Label(label) => {
            let size = 20.0 - 3.0 * label.len() as f32;
            return canvas.centred_text(label, (0.0, size * 0.36), TextStyle::bold(size, colour));
        }
    };
    format!(
        r#"<path d="{path}" fill="{colour}" stroke="{colour}" stroke-width="1.5" stroke-linejoin="round"/>"#
    )
}
