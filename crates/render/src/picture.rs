//! What a picture shows, and the choice of layout and encoder for it.

use super::board::Board;
use super::canvas::{Canvas, Drawing};
use super::card::Card;
use super::error::{RenderError, encoding};
use super::style::{FileType, Style};
use super::timeline::Timeline;
use super::{gif, raster, replay, smil, strip, words};
use tiltwise_core::level::{Level, Move, Position, counted};
use tiltwise_core::runtime::{Context, Options};

/// A board or a game to draw, under the level's title and goal.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Picture<'a> {
    level: &'a Level,
    subject: Subject<'a>,
}

#[derive(Clone, Copy, Debug)]
enum Subject<'a> {
    Start,
    Position(&'a Position),
    Animation(&'a [Move]),
    Steps(&'a [Move]),
}

impl<'a> Picture<'a> {
    /// The level before any move.
    pub fn start(level: &'a Level) -> Self {
        Picture { level, subject: Subject::Start }
    }

    /// The level at one of its positions.
    pub fn position(level: &'a Level, position: &'a Position) -> Self {
        Picture { level, subject: Subject::Position(position) }
    }

    /// The moves as an animation, from the start to the last move or the end of the game.
    pub fn animation(level: &'a Level, moves: &'a [Move]) -> Self {
        Picture { level, subject: Subject::Animation(moves) }
    }

    /// The start and the board after each move, side by side, with the pieces' tracks.
    pub fn steps(level: &'a Level, moves: &'a [Move]) -> Self {
        Picture { level, subject: Subject::Steps(moves) }
    }

    /// What the picture leaves out: letters that no font has, and moves after the end of the game.
    pub fn warnings(self, file_type: FileType) -> Vec<String> {
        let text =
            self.level.title().unwrap_or_default().to_owned() + &words::describe_goal(self.level);
        let mut warnings = Vec::from_iter(font_warning(&text, file_type));
        if let Subject::Animation(moves) | Subject::Steps(moves) = self.subject
            && let played = replay::turns(self.level, moves).count()
            && played < moves.len()
        {
            let (played, all) = (counted(played, "move"), moves.len());
            warnings.push(format!("the game ends after {played} of {all}: the picture ends too"));
        }
        warnings
    }

    /// The bytes of the picture's file.
    ///
    /// Drawing keeps to the memory budget of `options`. An animation also looks at the timeout and
    /// the cancel flag between frames.
    ///
    /// # Errors
    ///
    /// If the scale or the speed is out of range, the position does not fit the level, the picture
    /// is too large, or a budget runs out.
    pub fn render(self, style: Style, options: &Options) -> Result<Vec<u8>, RenderError> {
        let (canvas, context) = (&Canvas::for_file(style, options)?, &Context::new(options));
        let board = Board::new(self.level, canvas)?;
        let drawing = match (self.subject, style.file_type) {
            (Subject::Start | Subject::Animation([]), _) => {
                Card::new(board, &[]).still(&self.level.start())
            }
            (Subject::Position(position), _) => {
                board.check_fits(position)?;
                Card::new(board, &[]).still(position)
            }
            (Subject::Animation(moves), FileType::Gif) => {
                return gif::animation(
                    &Timeline::new(board, moves, context)?,
                    style.speed,
                    context,
                );
            }
            (Subject::Animation(moves), FileType::Svg) => {
                smil::animation(&Timeline::new(board, moves, context)?, style.speed)
            }
            (Subject::Animation(moves), FileType::Png) | (Subject::Steps(moves), _) => {
                strip::draw(&board, moves)?
            }
        };
        encode(canvas, &drawing, style.file_type)
    }
}

pub(crate) fn encode(
    canvas: &Canvas,
    drawing: &Drawing,
    file_type: FileType,
) -> Result<Vec<u8>, RenderError> {
    let pixels = || raster::pixels(canvas, drawing, raster::STILL_COPIES);
    match file_type {
        FileType::Svg => Ok(canvas.document(drawing).into_bytes()),
        FileType::Png => pixels()?.encode_png().map_err(encoding),
        FileType::Gif => gif::still(&pixels()?),
    }
}

/// Names the first letter of `text` that cannot be drawn. An SVG leaves that to its viewer's fonts.
pub fn font_warning(text: &str, file_type: FileType) -> Option<String> {
    #[cfg(not(target_family = "wasm"))]
    let is_missing = super::fonts::is_missing;
    #[cfg(target_family = "wasm")]
    let is_missing = |letter| !super::lettering::is_built_in(letter);
    let letter = text.chars().find(|&letter| file_type != FileType::Svg && is_missing(letter))?;
    Some(format!("no font here has `{letter}`, so the picture lacks it: an SVG keeps it"))
}
