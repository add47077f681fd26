//! What the editor can paint.

use std::iter::once;

use serde_json::{Value, json};

use super::job::{CallError, refuse};
use tiltwise_core::format::Named;
use tiltwise_core::level::{Cell, Colour, Detail, Draft, Level, Move, Name, Symbol, Tile};
use tiltwise_core::text::Locale;
use tiltwise_render::{self as render, Canvas, Looks, NameLook, say};

/// The most colours, and the most names, that the page offers.
const MOST_VARIANTS: usize = 24;
/// The page offers at least this many names for doors, and always one that is not in use.
const FEWEST_NAMES: usize = 4;
const PIECE: &str = "piece";

/// Every kind of tile has a brush, but for what only a game makes.
fn tiles() -> impl Iterator<Item = Tile> {
    Tile::VARIANTS.iter().copied().filter(|&tile| tile != Tile::ShutGate)
}

/// What a brush paints. Its `variant` is a colour, a name or a direction. A new name is added to the
/// draft, and a portal's name is not the brush's choice.
pub(crate) fn symbol(
    draft: &mut Draft,
    kind: &str,
    variant: Option<&str>,
) -> Result<Symbol, CallError> {
    let colour = |name: &str| {
        let index = draft.colours.iter().position(|known| *known == name);
        index.map(Colour::new).ok_or_else(|| refuse("the level has no such colour"))
    };
    let unknown = || refuse("there is no such brush");
    if kind == PIECE {
        return colour(variant.ok_or_else(unknown)?).map(Symbol::piece);
    }
    let mut tile = tiles().find(|tile| tile.word() == kind).ok_or_else(unknown)?;
    match (tile.detail(), variant) {
        (_, None) => {}
        (Detail::None, Some(_)) => return Err(unknown()),
        (Detail::Colour(slot), Some(name)) => *slot = Some(colour(name)?),
        (Detail::Direction(slot), Some(word)) => {
            *slot = Move::ALL.into_iter().find(|side| side.word() == word).ok_or_else(unknown)?;
        }
        (Detail::Name(slot), Some(text)) => {
            let is_known = draft.names.iter().any(|known| known == text);
            if !is_known && !letters().any(|letter| letter == text) {
                return Err(refuse("the level has no such name"));
            }
            *slot = draft.name(text).map_err(refuse)?;
        }
    }
    Ok(Symbol::tile(tile))
}

fn letters() -> impl Iterator<Item = String> {
    ('a'..='z').map(String::from)
}

/// By the index of its name, the cells of each portal.
fn portals(draft: &Draft) -> Vec<Vec<Cell>> {
    let mut portals = vec![Vec::new(); draft.names.len() + 1];
    for (index, tile) in draft.tiles.iter().enumerate() {
        if let Tile::Portal(name) = tile {
            portals[name.index()].push(Cell::new(index));
        }
    }
    portals
}

/// The portals that do not have exactly one partner.
pub(crate) fn unpaired(draft: &Draft) -> impl Iterator<Item = Cell> {
    portals(draft).into_iter().filter(|cells| cells.len() != 2).flatten()
}

/// The portal to paint next, and whether it completes a pair. A new pair gets the first free number.
pub(crate) fn next_portal(draft: &mut Draft) -> Result<(Tile, bool), CallError> {
    let portals = portals(draft);
    if let Some(index) = portals.iter().position(|cells| cells.len() == 1) {
        return Ok((Tile::Portal(Name::new(index)), true));
    }
    let mut names = (1..).map(|number: usize| draft.name(&number.to_string()));
    let is_taken = |name: &Name| portals.get(name.index()).is_some_and(|cells| !cells.is_empty());
    let free =
        names.find(|name| !name.as_ref().is_ok_and(is_taken)).expect("numbers never run out");
    Ok((Tile::Portal(free.map_err(refuse)?), false))
}

/// The names to offer for doors, buttons and keys: those in use, and letters that are no other
/// name's label. They are sorted, so that none changes its place when it comes into use.
fn door_names(level: &Level) -> Vec<String> {
    let locks = level.tiles().map(|entry| entry.1).filter(|tile| !matches!(tile, Tile::Portal(_)));
    let used = std::collections::BTreeSet::from_iter(locks.filter_map(Tile::name));
    let texts = used.into_iter().map(|name| level.name_text(name).to_owned());
    let mut names: Vec<_> = texts.filter(|text| !text.is_empty()).take(MOST_VARIANTS).collect();
    let (known, looks) = (&level.draft().names, NameLook::all(&level.draft().names));
    let is_free = |letter: &String| {
        let is_label = |look: &NameLook| look.label.eq_ignore_ascii_case(letter);
        !names.contains(letter) && (known.contains(letter) || !looks.iter().any(is_label))
    };
    let wanted = FEWEST_NAMES.saturating_sub(names.len()).max(1);
    names.extend(Vec::from_iter(letters().filter(is_free).take(wanted)));
    names.sort_unstable();
    names
}

/// Every brush for the page, with its icon. Those of one `family` share their chosen variant.
pub(crate) fn describe(level: &Level, canvas: &Canvas, locale: Locale) -> Vec<Value> {
    let (mut draft, names) = (level.draft().clone(), door_names(level));
    let colours = level.draft().colours.iter().take(MOST_VARIANTS).map(|name| Some(&**name));
    let mut brushes = Vec::from_iter(colours.clone().map(|colour| (PIECE, PIECE, colour)));
    for mut tile in tiles() {
        let (kind, is_portal) = (tile.word(), matches!(tile, Tile::Portal(_)));
        let (family, variants): (_, Vec<_>) = match tile.detail() {
            Detail::Name(_) if !is_portal => {
                ("name", once(None).chain(names.iter().map(|name| Some(&**name))).collect())
            }
            Detail::None | Detail::Name(_) => (kind, vec![None]),
            Detail::Colour(_) => (kind, once(None).chain(colours.clone()).collect()),
            Detail::Direction(_) => (kind, Move::ALL.map(|side| Some(side.word())).into()),
        };
        brushes.extend(variants.into_iter().map(|variant| (kind, family, variant)));
    }
    // A brush whose name the level has no room for is left out.
    let with_symbol = |brush @ (kind, _, variant)| {
        let mut symbol = symbol(&mut draft, kind, variant).ok()?;
        if let Tile::Portal(_) = symbol.tile {
            symbol.tile = next_portal(&mut draft).ok()?.0;
        }
        Some((brush, symbol))
    };
    let brushes: Vec<_> = brushes.into_iter().filter_map(with_symbol).collect();
    let looks = Looks::with_names(level, &draft.names);
    let entry = |((kind, family, variant), mut symbol): ((_, _, Option<&str>), Symbol)| {
        let colour = symbol.piece.or(symbol.tile.colour());
        let title = match (colour, symbol.tile.detail()) {
            (Some(colour), _) => render::colour_name(level, colour, locale).to_owned(),
            (_, Detail::Direction(side)) => render::direction_name(*side, locale).to_lowercase(),
            (_, Detail::Colour(_)) => say!(locale, "tool.any-colour"),
            _ if family == "name" => variant.map_or(say!(locale, "tool.no-name"), str::to_owned),
            _ => String::new(),
        };
        let icon = render::icon(canvas, &looks, symbol);
        json!({ "kind": kind, "family": family, "variant": variant, "title": title, "icon": icon })
    };
    brushes.into_iter().map(entry).collect()
}
