//! Where one level ends and the next begins, decided a line at a time.
//!
//! Words around a board could be rows with damage in them. So they are left out only where a size
//! line, a pair of fences or the format's own counts prove that the board is whole without them.

use crate::format::Format;
use crate::format::lines::{
    Findings, Kind, Line, UNDECODABLE, is_number_row, label, legend_parts, words,
};
use crate::format::readers::maze::brackets;
use crate::format::readers::tilt::header;
use crate::format::readers::{icpc, json, lmsolve};

/// What a line does to the level that is being collected.
pub(super) enum Step {
    Skip,
    Add,
    /// The line is `---`.
    Divide,
    /// The line closes the Markdown block that holds the level.
    Close,
    /// The line follows the level.
    Next,
    /// The line starts levels in the ICPC's format.
    Icpc,
    /// The line starts JSON levels.
    Json {
        is_in_array: bool,
    },
}

/// What is known from the lines above a level.
#[derive(Clone, Copy, Default)]
pub(super) struct Preceding {
    /// Words without a board are a remark if a board came before them, and otherwise a fault.
    follows_board: bool,
    /// A number may be the answer of the board above.
    in_output: bool,
    fence: Option<OpenFence>,
}

#[derive(Clone, Copy)]
struct OpenFence {
    /// The line at which its level starts if it is closed.
    start: usize,
    /// The character that it is made of. A fence of the other one does not close it.
    mark: char,
}

impl Preceding {
    pub(super) fn after_board(in_output: bool) -> Self {
        Preceding { follows_board: true, in_output, fence: None }
    }
}

/// A line that may be a size line: its number, and the rows that it promises.
#[derive(Clone, Copy)]
struct Size {
    line: usize,
    rows: usize,
    is_one_number: bool,
}

impl Size {
    fn of(line: &Line) -> Option<Self> {
        let side =
            |word: &str| (!word.starts_with('0')).then(|| word.parse().unwrap_or(usize::MAX));
        let mut sides = words(line.text()).map(side);
        let (rows, columns) = (sides.next()??, sides.next());
        let is_size = columns != Some(None) && sides.next().is_none();
        is_size.then_some(Size { line: line.number, rows, is_one_number: columns.is_none() })
    }
}

/// What the lines of a level have shown so far.
#[derive(Default)]
pub(super) struct Boundary {
    preceding: Preceding,
    pub(super) findings: Findings,
    /// A number above the size line, which says how many boards are to come.
    count: Option<Size>,
    has_words: bool,
    /// How many lines of numbers came before any row.
    number_lines: usize,
    /// The last line, if a row would make it a size line.
    size: Option<Size>,
    /// Under a size line, how many rows are yet to come.
    missing_rows: Option<usize>,
    has_rows: bool,
    /// A number and then undecodable bytes, which may be an answer and a remark, or a board.
    is_doubtful: bool,
    /// The legend has a character that fences are made of, so a fence may be a row.
    has_fence_cells: bool,
    /// The only line so far is `[`, which may open a matrix or an array of JSON levels.
    is_lone_bracket: bool,
    /// A line has a `}`, so it may be a damaged JSON level, and is no heading.
    has_brace: bool,
    /// The word that ends LM-Solve's layout, while that is open.
    closing_word: Option<String>,
}

impl Boundary {
    pub(super) fn new(preceding: Preceding) -> Self {
        Boundary { preceding, ..Boundary::default() }
    }

    /// Whether there is more than words for people.
    fn has_level(&self) -> bool {
        self.has_rows || self.findings.has_settings || self.number_lines > 0
    }

    /// Whether the lines so far must give a level or an error.
    pub(super) fn is_wanted(&self) -> bool {
        self.has_level() || self.is_doubtful || (self.has_words && !self.preceding.follows_board)
    }

    /// The line that says how many boards are to come, and how many.
    pub(super) fn count_of_boards(&self) -> Option<(usize, usize)> {
        self.missing_rows.and(self.count).map(|count| (count.line, count.rows))
    }

    /// What the level that follows this `step` needs to know.
    pub(super) fn preceding_after(&self, step: &Step) -> Preceding {
        let fence = self.preceding.fence;
        match step {
            Step::Divide => Preceding { fence, ..Preceding::default() },
            Step::Close => Preceding::after_board(false),
            _ => Preceding { fence, ..Preceding::after_board(self.missing_rows == Some(0)) },
        }
    }

    pub(super) fn step(&mut self, line: &Line, format: Option<Format>) -> Step {
        if let Some(word) = &self.closing_word {
            if line.trimmed() == word {
                (self.closing_word, self.has_rows) = (None, true);
            }
            return Step::Add;
        }
        if let Some(step) = self.json_step(line, format) {
            return step;
        }
        match line.kind() {
            Kind::Blank => Step::Add,
            Kind::Divider => {
                self.trust_fence();
                Step::Divide
            }
            Kind::Fence if self.may_be_fence(line) => self.fence(line),
            _ if self.findings.is_bracketed => {
                self.is_lone_bracket = false;
                Step::Add
            }
            _ if !self.has_level() && brackets::opens(line) => {
                (self.findings.is_bracketed, self.has_rows) = (true, true);
                self.is_lone_bracket = line.trimmed() == "[";
                Step::Add
            }
            Kind::Numbers | Kind::Row | Kind::Setting if format == Some(Format::Icpc) => Step::Icpc,
            Kind::Numbers if format.is_none() && !self.has_level() && icpc::starts(line) => {
                Step::Icpc
            }
            Kind::Setting if header::is_own(line) || lmsolve::is_marker(line) => {
                self.note_setting(line);
                Step::Add
            }
            kind if self.findings.has_settings => {
                self.has_rows |= kind != Kind::Setting;
                Step::Add
            }
            kind => match self.missing_rows {
                Some(missing) => self.under_size_line(line, kind, missing),
                None if !self.has_rows => self.above_rows(line, kind),
                None if kind != Kind::Row && is_output_label(line) => Step::Next,
                None => Step::Add,
            },
        }
    }

    /// The step for a line that starts a JSON level.
    fn json_step(&mut self, line: &Line, format: Option<Format>) -> Option<Step> {
        let is_inside_a_level = self.has_level() && !self.is_lone_bracket;
        if format.is_some_and(|format| format != Format::Json) || !json::starts(line) {
            self.has_brace |= !is_inside_a_level && line.text().contains('}');
            None
        } else if is_inside_a_level || (self.has_brace && self.has_words) {
            self.preceding.follows_board = false;
            json::names_version(line.text()).then_some(Step::Next)
        } else {
            Some(Step::Json { is_in_array: self.is_lone_bracket })
        }
    }

    fn may_be_fence(&self, line: &Line) -> bool {
        let closes = |open: OpenFence| line.bare().starts_with(open.mark);
        !self.has_fence_cells && self.preceding.fence.is_none_or(closes)
    }

    fn fence(&mut self, line: &Line) -> Step {
        let is_open = self.preceding.fence.is_some();
        if (is_open || self.missing_rows.is_some()) && (self.has_rows || self.number_lines > 1) {
            self.trust_fence();
            return Step::Close;
        }
        if !self.has_rows {
            let start = if self.has_level() { 0 } else { line.number + 1 };
            self.trust_fence();
            let mark = line.bare().chars().next().filter(|_| !is_open);
            self.preceding.fence = mark.map(|mark| OpenFence { start, mark });
        }
        Step::Add
    }

    /// An open fence is now known to be one, and no row.
    fn trust_fence(&mut self) {
        if let Some(OpenFence { start, mark }) = self.preceding.fence {
            self.findings.start = self.findings.start.max(start);
            self.findings.fence_mark = (!self.has_fence_cells).then_some(mark);
        }
    }

    fn above_rows(&mut self, line: &Line, kind: Kind) -> Step {
        let size = self.size.take();
        let is_words = matches!(kind, Kind::Heading | Kind::Setting);
        let is_answer = self.preceding.in_output && self.number_lines == 0;
        let looks_like_an_answer = || label::is_numeric_answer(line) || label::is_move_list(line);
        if kind == Kind::Numbers {
            self.size = Size::of(line);
            if is_answer && words(line.text()).count() == 1 {
                return Step::Add;
            }
            if self.number_lines == 0 {
                self.count = self.size.filter(|size| size.is_one_number);
            }
            self.number_lines += 1;
        } else if is_answer && !is_words && looks_like_an_answer() {
            return Step::Skip;
        } else if line.board_on_one_line().is_some() {
            self.begin_rows(line.number, 0, self.number_lines);
        } else if is_words && size.is_none_or(|size| size.is_one_number) {
            return self.words(line, size.is_some());
        } else if self.number_lines > 0 && is_number_row(line.text()) {
            self.number_lines += 1;
        } else if let Some(size) = size {
            self.begin_rows(size.line, size.rows - 1, self.number_lines.saturating_sub(1));
        } else {
            (self.has_rows, self.count) = (true, None);
        }
        Step::Add
    }

    fn words(&mut self, line: &Line, follows_number: bool) -> Step {
        self.is_doubtful |= follows_number && line.text().contains(UNDECODABLE);
        if self.number_lines > 1 && is_output_label(line) {
            return Step::Next;
        }
        if !self.has_level() && label::is_label(line) {
            if self.preceding.in_output {
                self.findings.start = line.number;
            }
            self.preceding.in_output = label::mentions_output(line);
            self.has_words |= !self.preceding.in_output;
        } else {
            self.preceding.in_output |=
                self.preceding.follows_board && label::mentions_output(line);
            self.has_words = true;
        }
        Step::Add
    }

    /// A board starts on this line, if no more numbers came before it than a count of boards.
    fn begin_rows(&mut self, line: usize, missing: usize, numbers_before: usize) {
        self.count = self.count.filter(|_| numbers_before == 1);
        self.has_rows = true;
        if numbers_before == usize::from(self.count.is_some()) {
            (self.findings.start, self.missing_rows) = (line, Some(missing));
        }
    }

    fn under_size_line(&mut self, line: &Line, kind: Kind, missing: usize) -> Step {
        let is_words = matches!(kind, Kind::Heading | Kind::Setting);
        let is_garbled = line.text().contains(UNDECODABLE);
        let is_next = match kind {
            Kind::Numbers => missing == 0 || !line.bare().starts_with('0'),
            _ if line.board_on_one_line().is_some() => true,
            _ if missing > 0 => is_words && !is_garbled && line.bare().contains(' '),
            _ => is_words || label::is_numeric_answer(line),
        };
        match (is_next, is_garbled) {
            // It stays with this board, which then carries the warning.
            (true, true) => Step::Skip,
            (true, false) => Step::Next,
            (false, _) => {
                self.missing_rows = Some(missing.saturating_sub(1));
                Step::Add
            }
        }
    }

    fn note_setting(&mut self, line: &Line) {
        if !self.has_level() {
            self.trust_fence();
        }
        self.findings.has_settings = true;
        self.has_fence_cells |= matches!(legend_parts(line.bare()), Some(('`' | '~', _)));
        self.findings.fence_mark.take_if(|_| self.has_fence_cells);
        if lmsolve::is_marker(line) {
            (self.findings.is_lmsolve, self.closing_word) = (true, lmsolve::closing_word(line));
        }
    }
}

fn is_output_label(line: &Line) -> bool {
    label::is_label(line) && label::mentions_output(line)
}
