//! The editor's tools. Each turns the text of a level into new text.

use serde::Deserialize;

use super::brushes;
use super::job::{CallError, Job, refuse};
use super::texts::{edited_text, with_doubts_of, without_warnings};
use tiltwise_core::format;
use tiltwise_core::level::{Cell, Draft, Level, Move, Piece, Preset, Symbol, Symmetry, Tile};
use tiltwise_render::say;

/// A row and a column.
type Place = (usize, usize);

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Edit {
    /// If the first cell already shows what the brush paints, the stroke erases that instead.
    Paint {
        brush: String,
        /// A colour, a name or a direction.
        variant: Option<String>,
        cells: Vec<Place>,
    },
    /// Each side is a cell and an index into [`Move::ALL`]. If the first has a wall, all are
    /// erased.
    #[serde(rename = "fence")]
    ThinWalls {
        sides: Vec<(Place, usize)>,
        erase: bool,
    },
    /// Moves a cell's piece, or else its tile, to another cell.
    #[serde(rename = "carry")]
    Drag {
        from: Place,
        to: Place,
    },
    /// A side that is not given stays as it is.
    Resize {
        width: Option<usize>,
        height: Option<usize>,
    },
    /// A header line. An empty value removes it.
    Set {
        key: String,
        value: String,
    },
    Turn,
    Mirror,
    /// Makes it a level to gather, with a particle on every free cell. Its hazards stay.
    Swarm,
    /// Swaps walls and floor. A swarm fills its new maze.
    Invert,
    /// Keeps only the largest connected part of a swarm's maze.
    Largest,
}

impl Edit {
    pub(crate) fn apply(self, text: &str, layout: &str, job: &Job) -> Result<String, CallError> {
        let rules = match &self {
            Edit::Set { key, value } if key == "rules" => Preset::named(value),
            _ => None,
        };
        let level = job.sketch(text, rules).map_err(|_| job.refusal("refusal.faulty-text"))?;
        let keeps_par = match &self {
            Edit::Set { key, .. } => ["title", "author", "par", "limit"].contains(&key.as_str()),
            Edit::Turn => level.symmetries().count() == Symmetry::all().count(),
            edit => matches!(edit, Edit::Mirror),
        };
        let edited = self.edited(&level, job)?;
        if let Some(earlier) = edited.par().and_then(|_| job.sketch(layout, None).ok()) {
            return Ok(edited_text(&without_warnings(layout), &earlier, &edited, job));
        }
        if keeps_par || edited.to_string() == level.to_string() {
            return Ok(with_doubts_of(&level, edited_text(text, &level, &edited, job)));
        }
        // The old par may now be false. The page writes the new one once that is proved. And the
        // warnings about a file's reading were for the level before the edit.
        let mut draft = edited.draft().clone();
        draft.par = None;
        Ok(edited_text(&without_warnings(text), &level, &draft.finish().map_err(refuse)?, job))
    }

    fn edited(self, level: &Level, job: &Job) -> Result<Level, CallError> {
        let mut grid = Grid::of(level);
        let cell = |(row, column): Place| {
            level.draft().cell_at(row, column).ok_or_else(|| refuse("that cell is off the board"))
        };
        match self {
            Edit::Paint { brush, variant, cells } => {
                let symbol = brushes::symbol(&mut grid.draft, &brush, variant.as_deref())?;
                let cells = cells.into_iter().map(cell).collect::<Result<Vec<_>, _>>()?;
                match symbol.tile {
                    Tile::Portal(_) => grid.paint_portals(&cells)?,
                    _ => grid.paint(symbol, &cells),
                }
            }
            Edit::ThinWalls { sides, erase } => {
                let mut present = erase.then_some(false);
                for (place, side) in sides {
                    let (cell, side) = (cell(place)?, Move::ALL[side % 4]);
                    let present = *present.get_or_insert(!grid.draft.has_thin_wall(cell, side));
                    grid.draft.set_thin_wall(cell, side, present);
                }
            }
            Edit::Drag { from, to } => grid.drag(cell(from)?, cell(to)?),
            Edit::Resize { width, height } => {
                let (width, height) =
                    (width.unwrap_or(level.width()), height.unwrap_or(level.height()));
                let most = job.most_cells;
                if width.saturating_mul(height) > most {
                    return Err(refuse(say!(job.locale, "refusal.too-many-cells", cells = most)));
                }
                grid = grid.resized(width, height)?;
            }
            Edit::Set { key, value } => return with_setting(level, &key, &value, job),
            Edit::Turn => return Ok(reoriented(level, [Move::Right, Move::Down])),
            Edit::Mirror => return Ok(reoriented(level, [Move::Up, Move::Left])),
            Edit::Swarm => {
                let mut draft = level.draft().clone();
                draft.rules = Preset::Gather.rules().with_edge(draft.rules.edge);
                format::adopt_rules(&mut draft);
                return Grid::of(&draft.finish().map_err(refuse)?).filled();
            }
            Edit::Invert => {
                grid.invert();
                if format::unlike_a_swarm(level.draft()).is_empty() {
                    return grid.filled();
                }
            }
            Edit::Largest => return Ok(format::largest_swarm(level)),
        }
        grid.finish()
    }
}

/// The level turned or mirrored so that up and right become `images`.
fn reoriented(level: &Level, images: [Move; 2]) -> Level {
    let fits = |symmetry: &Symmetry| {
        [Move::Up, Move::Right].map(|side| symmetry.direction(side)) == images
    };
    level.transformed(Symmetry::all().find(fits).expect("the two are at right angles"))
}

/// Edits the text and reads it again, so that the form accepts exactly what a file does.
fn with_setting(level: &Level, key: &str, value: &str, job: &Job) -> Result<Level, CallError> {
    let replaced: &[&str] = match key {
        "rules" => &["rules", "motion", "edge", "collision", "goal"],
        _ if format::keys().any(|known| known == key) => &[key],
        _ => return Err(refuse("there is no such setting")),
    };
    let value = value.replace(char::is_control, " ");
    let line = if value.trim().is_empty() { String::new() } else { format!("{key}: {value}\n") };
    let old = level.to_string();
    let is_kept =
        |line: &&str| line.split_once(": ").is_none_or(|(key, _)| !replaced.contains(&key));
    let text = line + &String::from_iter(old.split_inclusive('\n').filter(is_kept));
    job.sketch(&text, None).map_err(|error| refuse(error.cause()))
}

/// A level with one symbol for each cell, which is easier to edit than a list of pieces.
struct Grid {
    draft: Draft,
    symbols: Vec<Symbol>,
}

impl Grid {
    fn of(level: &Level) -> Grid {
        let mut symbols: Vec<_> = level.tiles().map(|(_, tile)| Symbol::tile(tile)).collect();
        for Piece { cell, colour } in level.pieces() {
            symbols[cell.index()].piece = Some(*colour);
        }
        Grid { draft: level.draft().clone(), symbols }
    }

    fn finish(mut self) -> Result<Level, CallError> {
        self.draft.pieces.clear();
        for (index, &symbol) in self.symbols.iter().enumerate() {
            self.draft.put(Cell::new(index), symbol);
        }
        self.draft.finish().map_err(refuse)
    }

    /// The level with a particle on every free cell.
    fn filled(mut self) -> Result<Level, CallError> {
        self.symbols.iter_mut().for_each(|symbol| symbol.piece = None);
        Ok(format::swarm(&self.finish()?))
    }

    fn invert(&mut self) {
        for symbol in &mut self.symbols {
            match symbol.tile {
                Tile::Wall => *symbol = Symbol::tile(Tile::Floor),
                Tile::Floor => *symbol = Symbol::tile(Tile::Wall),
                _ => {}
            }
        }
    }

    fn paint(&mut self, brush: Symbol, cells: &[Cell]) {
        let shows = |symbol: Symbol| match brush.piece {
            Some(_) => symbol.piece == brush.piece,
            None => symbol.tile == brush.tile && brush.tile != Tile::Floor,
        };
        let erases = cells.first().is_some_and(|cell| shows(self.symbols[cell.index()]));
        for cell in cells {
            let symbol = &mut self.symbols[cell.index()];
            match (erases, brush.piece) {
                (true, _) if !shows(*symbol) => {}
                (true, Some(_)) => symbol.piece = None,
                (true, None) => symbol.tile = Tile::Floor,
                (false, _) => *symbol = painted(*symbol, brush),
            }
        }
    }

    /// A stroke that starts on a portal erases that. Any other ends on the partner that a portal
    /// lacks, or else puts a new pair at its two ends.
    fn paint_portals(&mut self, cells: &[Cell]) -> Result<(), CallError> {
        let (Some(&first), Some(&last)) = (cells.first(), cells.last()) else { return Ok(()) };
        if let tile @ Tile::Portal(_) = self.symbols[first.index()].tile {
            self.paint(Symbol::tile(tile), &[first]);
            return Ok(());
        }
        let (portal, completes_a_pair) = brushes::next_portal(&mut self.draft)?;
        for cell in if completes_a_pair { [last, last] } else { [first, last] } {
            self.symbols[cell.index()] = Symbol::tile(portal);
        }
        Ok(())
    }

    fn drag(&mut self, from: Cell, to: Cell) {
        let (source, target) = (self.symbols[from.index()], self.symbols[to.index()]);
        if source.piece.is_some() && target.tile.holds_a_piece() {
            self.symbols[from.index()].piece = target.piece;
            self.symbols[to.index()].piece = source.piece;
        } else if source.piece.is_none() && source.tile != Tile::Floor {
            self.symbols.swap(from.index(), to.index());
        }
    }

    /// Rows and columns come and go at the bottom and the right, inside the ring of walls if there
    /// is one. Thin walls on the outline stay on the outline.
    fn resized(&self, width: usize, height: usize) -> Result<Grid, CallError> {
        let old = &self.draft;
        let is_open = |(index, symbol): (usize, &Symbol)| {
            symbol.tile != Tile::Wall && old.is_outer(Cell::new(index))
        };
        let has_ring = !self.symbols.iter().enumerate().any(is_open);
        let mut draft = old.blank(width, height).map_err(refuse)?;
        let (mut symbols, ring) = (Vec::new(), usize::from(has_ring));
        for cell in (0..width * height).map(Cell::new) {
            let (row, column) = draft.row_column(cell);
            let nearest = old.cell(row.min(old.height - 1), column.min(old.width - 1));
            let is_kept = row + ring < old.height && column + ring < old.width;
            symbols.push(match is_kept {
                _ if has_ring && draft.is_outer(cell) => Symbol::tile(Tile::Wall),
                true => self.symbols[nearest.index()],
                false => Symbol::tile(Tile::Floor),
            });
            for side in Move::ALL {
                let is_walled = match draft.neighbour(cell, side) {
                    Some(_) => {
                        is_kept
                            && old.neighbour(nearest, side).is_some()
                            && old.has_thin_wall(nearest, side)
                    }
                    None => {
                        let on_outline =
                            std::iter::successors(Some(nearest), |&cell| old.neighbour(cell, side));
                        on_outline.last().is_some_and(|cell| old.has_thin_wall(cell, side))
                    }
                };
                if is_walled {
                    draft.set_thin_wall(cell, side, true);
                }
            }
        }
        Ok(Grid { draft, symbols })
    }
}

/// A cell after a stroke. A piece may share it with a tile that holds one, but floor erases both.
fn painted(old: Symbol, brush: Symbol) -> Symbol {
    match brush.piece {
        Some(_) if old.tile.holds_a_piece() => Symbol { piece: brush.piece, ..old },
        None if brush.tile != Tile::Floor && brush.tile.holds_a_piece() => {
            Symbol { tile: brush.tile, ..old }
        }
        _ => brush,
    }
}
