//! A pack as A4 pages to print: the levels first, then the answers on pages of their own.

use super::board::Board;
use super::canvas::{Canvas, Drawing, Point, placed};
use super::error::RenderError;
use super::lettering::TextStyle;
use super::style::Style;
use super::{picture, words};
use tiltwise_core::level::{Level, counted, letters};
use tiltwise_core::runtime::Options;
use tiltwise_core::text::Locale;
use tiltwise_search::Outcome;

/// A4 at 96 pixels an inch, rounded down so that no page spills onto the next.
const PAGE: Point = (793.0, 1122.0);
const BORDER: f32 = 52.0;
const ROOM: f32 = PAGE.0 - 2.0 * BORDER;
const TOP: f32 = 104.0;
const COLUMNS: usize = 3;
const ROWS: usize = 3;
const GAP: f32 = 22.0;
const ANSWER_LINE: f32 = 19.0;
const ANSWER_LINES: usize = 50;
const NAME_WIDTH: f32 = 230.0;
/// Makes a browser print each page on one sheet of paper.
const PRINT_RULE: &str = "<style>@page{size:793px 1122px;margin:0}</style>";

/// A level with its answer.
pub struct Exercise {
    pub level: Level,
    /// Its place in the pack, from 1.
    pub number: usize,
    pub answer: Outcome,
}

impl Exercise {
    fn name(&self) -> String {
        self.level.title().map_or_else(|| format!("Level {}", self.number), str::to_owned)
    }
}

/// What a sheet shows besides its levels.
#[derive(Default)]
pub struct SheetLayout {
    pub heading: Option<String>,
    pub has_name_line: bool,
    /// The answers have the par all the same.
    pub hides_par: bool,
    /// The only page to draw, counted from 1.
    pub page: Option<usize>,
}

enum Page<'a> {
    Puzzles(&'a [Exercise]),
    Answers(&'a [AnswerLine<'a>]),
}

pub fn render_sheet(
    exercises: &[Exercise],
    layout: &SheetLayout,
    style: Style,
    options: &Options,
) -> Result<Vec<u8>, RenderError> {
    let (canvas, only) = (&Canvas::for_file(style, options)?, layout.page);
    let title = layout.heading.as_deref().unwrap_or("Tilt puzzles");
    let answers_title = (layout.heading.as_ref().filter(|heading| !heading.trim().is_empty()))
        .map_or("Answers".to_owned(), |heading| format!("Answers: {heading}"));
    let lines: Vec<_> =
        exercises.iter().flat_map(|exercise| answer_lines(exercise, canvas)).collect();
    let pages: Vec<_> = (exercises.chunks(COLUMNS * ROWS).map(Page::Puzzles))
        .chain(lines.chunks(ANSWER_LINES).map(Page::Answers))
        .collect();
    if let Some(wanted) = only.filter(|wanted| !(1..=pages.len()).contains(wanted)) {
        let cause = format!("there is no page {wanted}: the sheet has {}", pages.len());
        return Err(RenderError::Invalid(cause));
    }
    let (mut markup, mut height) = (PRINT_RULE.to_owned(), 0.0);
    for (number, page) in (1..).zip(&pages).filter(|page| only.is_none_or(|only| only == page.0)) {
        let (head, body) = match page {
            Page::Puzzles(exercises) => (
                page_head(title, layout.has_name_line, canvas),
                puzzles(exercises, layout, canvas)?,
            ),
            Page::Answers(lines) => {
                (page_head(&answers_title, false, canvas), answers(lines, canvas))
            }
        };
        let foot = page_foot(&format!("Page {number} of {}", pages.len()), canvas);
        markup += &placed((0.0, height), 1.0, head + &body + &foot);
        height += PAGE.1;
    }
    let drawing = Drawing { size: (PAGE.0, height), title: title.to_owned(), markup };
    picture::encode(canvas, &drawing, style.file_type)
}

fn page_head(heading: &str, has_name_line: bool, canvas: &Canvas) -> String {
    let (mut markup, baseline) = (canvas.paper(PAGE), TOP - 34.0);
    let room = if has_name_line { ROOM - NAME_WIDTH - GAP } else { ROOM };
    // A long heading takes two smaller lines before it is cut short.
    let large = TextStyle::bold(22.0, canvas.palette.text);
    let style =
        if large.width(heading) <= room { large } else { TextStyle { size: 15.0, ..large } };
    for (above, line) in style.wrapped(heading, room, 2).iter().rev().enumerate() {
        markup += &canvas.text(line, (BORDER, baseline - 19.0 * above as f32), style);
    }
    if has_name_line {
        let (label, left) =
            (TextStyle::regular(12.0, canvas.palette.text), PAGE.0 - BORDER - NAME_WIDTH);
        let indent = label.width("Name") + 6.0;
        markup += &canvas.text("Name", (left, baseline), label);
        markup += &rule((left + indent, baseline), NAME_WIDTH - indent, canvas);
    }
    markup + &rule((BORDER, baseline + 12.0), ROOM, canvas)
}

fn page_foot(page_number: &str, canvas: &Canvas) -> String {
    let small = TextStyle::regular(11.0, canvas.palette.muted);
    let place = (PAGE.0 - BORDER - small.width(page_number), PAGE.1 - BORDER + 18.0);
    canvas.text(page_number, place, small)
}

fn rule((x, y): Point, length: f32, canvas: &Canvas) -> String {
    format!(r#"<path d="M{x} {y}h{length}" stroke="{}" stroke-width=".5"/>"#, canvas.palette.muted)
}

fn puzzles(
    exercises: &[Exercise],
    layout: &SheetLayout,
    canvas: &Canvas,
) -> Result<String, RenderError> {
    let pitch = ((ROOM + GAP) / COLUMNS as f32, (PAGE.1 - TOP - BORDER + GAP) / ROWS as f32);
    let place = |(index, exercise): (usize, &Exercise)| {
        let (column, row) = ((index % COLUMNS) as f32, (index / COLUMNS) as f32);
        let markup = puzzle(exercise, layout, (pitch.0 - GAP, pitch.1 - GAP), canvas)?;
        Ok(placed((BORDER + column * pitch.0, TOP + row * pitch.1), 1.0, markup))
    };
    exercises.iter().enumerate().map(place).collect()
}

/// The name, the rules, the board, and a line to write the answer on.
fn puzzle(
    exercise: &Exercise,
    layout: &SheetLayout,
    (width, height): Point,
    canvas: &Canvas,
) -> Result<String, RenderError> {
    let (level, palette) = (&exercise.level, canvas.palette);
    let (bold, small) =
        (TextStyle::bold(13.0, palette.text), TextStyle::regular(10.0, palette.muted));
    let number = format!("{}. ", exercise.number);
    let name = bold.fitted(&exercise.name(), width - bold.width(&number));
    let mut markup = canvas.text(&number, (0.0, 12.0), bold)
        + &canvas.text(&name, (bold.width(&number), 12.0), bold);
    let mut top = 14.0;
    for line in [
        (words::describe_rules(level, Locale::En), 3),
        (words::describe_goal(level), words::goal_lines(level)),
    ]
    .iter()
    .flat_map(|(text, most)| small.wrapped(text, width, *most))
    {
        top += 13.0;
        markup += &canvas.text(&line, (0.0, top), small);
    }
    let board = Board::new(level, canvas)?;
    let room = height - top - 34.0;
    let scale = (width / board.size().0).min(room / board.size().1).min(1.0);
    markup += &placed((0.0, top + 7.0), scale, board.ground() + &board.position(&level.start()));
    let par = exercise.answer.solution().filter(|it| it.is_optimal() && !layout.hides_par);
    let par = par.map_or("Moves".to_owned(), |solution| format!("Par {}", solution.moves().len()));
    let (baseline, start) = (top + board.size().1 * scale + 28.0, small.width(&par) + 6.0);
    Ok(markup
        + &canvas.text(&par, (0.0, baseline), small)
        + &rule((start, baseline), width - start, canvas))
}

/// One line of an answer. Only the first line names its exercise.
struct AnswerLine<'a> {
    of: Option<&'a Exercise>,
    text: String,
}

const ANSWER_LEFT: f32 = 280.0;

fn answer_style(canvas: &Canvas) -> TextStyle {
    TextStyle::regular(12.0, canvas.palette.text)
}

fn answer_lines<'a>(exercise: &'a Exercise, canvas: &Canvas) -> Vec<AnswerLine<'a>> {
    let text = match &exercise.answer {
        Outcome::Solved(solution) if solution.moves().is_empty() => "Won at the start".to_owned(),
        Outcome::Solved(solution) => {
            solution.moves().chunks(5).map(letters).collect::<Vec<_>>().join(" ")
        }
        Outcome::Unsolvable => "No solution".to_owned(),
        Outcome::Unknown(unfinished) => format!("Unknown: {unfinished}"),
    };
    let lines = answer_style(canvas).wrapped(&text, ROOM - ANSWER_LEFT, usize::MAX);
    let line = |(index, text)| AnswerLine { of: (index == 0).then_some(exercise), text };
    lines.into_iter().enumerate().map(line).collect()
}

fn answers(lines: &[AnswerLine], canvas: &Canvas) -> String {
    let (bold, muted) = (
        TextStyle::bold(12.0, canvas.palette.text),
        TextStyle::regular(12.0, canvas.palette.muted),
    );
    let key = "U is up, D down, L left and R right.";
    let mut markup = canvas.text(key, (BORDER, PAGE.1 - BORDER + 18.0), muted);
    for (index, line) in lines.iter().enumerate() {
        let baseline = TOP + 6.0 + index as f32 * ANSWER_LINE;
        markup += &canvas.text(&line.text, (BORDER + ANSWER_LEFT, baseline), answer_style(canvas));
        let Some(exercise) = line.of else { continue };
        markup += &canvas.text(&format!("{}.", exercise.number), (BORDER, baseline), bold);
        markup +=
            &canvas.text(&bold.fitted(&exercise.name(), 170.0), (BORDER + 28.0, baseline), bold);
        if let Some(solution) = exercise.answer.solution() {
            let length = counted(solution.moves().len(), "move");
            markup += &canvas.text(
                &length,
                (BORDER + ANSWER_LEFT - 14.0 - muted.width(&length), baseline),
                muted,
            );
        }
    }
    markup
}
