//! The whole screen: the title and the goal, the board, how the game stands, and the keys.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout};
use ratatui::style::{Color, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Wrap};

use super::board::BoardWidget;
use super::colours::ColourDepth;
use super::game::Session;
use crate::output::printable;
use tiltwise_core::text::Locale;
use tiltwise_render::{self as render, Ending};
use tiltwise_workbench::Advice;

/// How many of the last moves are listed.
const LISTED_MOVES: usize = 16;

pub(super) fn draw(frame: &mut Frame, session: &Session, depth: ColourDepth) {
    let (level, game, area) = (session.level(), &session.game, frame.area());
    let goal = printable(&format!(
        "{} {}",
        render::describe_rules(level, Locale::En),
        render::describe_goal(level)
    ));
    let lines = [heading(session), Line::from(goal).dim(), notice(session, depth), keys(session)];
    // The goal's line is long if it has many tiles to explain.
    let most = (area.height / 4).max(3);
    // Breaking at words can take a line more than the width alone would.
    let height = |line: &Line| match line.width() as u16 {
        width if width <= area.width => 1,
        width => width.saturating_add(12).div_ceil(area.width.max(1)).min(most),
    };
    let [above, goal, notice, keys] = lines.each_ref().map(height).map(Constraint::Length);
    let [heading_area, goal_area, board_area, notice_area, keys_area] =
        Layout::vertical([above, goal, Constraint::Fill(1), notice, keys]).areas(area);
    for (line, area) in lines.into_iter().zip([heading_area, goal_area, notice_area, keys_area]) {
        frame.render_widget(Paragraph::new(line).centered().wrap(Wrap { trim: true }), area);
    }
    let motion =
        game.motion.as_ref().map(|(motion, began)| (motion, began.elapsed().as_secs_f32()));
    frame.render_widget(BoardWidget::new(level, game.shown(), motion, depth), board_area);
}

fn heading(session: &Session) -> Line<'static> {
    let (game, count) = (&session.game, session.levels.len());
    let untitled = || format!("Level {}", session.index + 1);
    let mut line = Line::from(session.level().title().map_or_else(untitled, printable).bold());
    if count > 1 {
        line.push_span(format!(" ({} of {count})", session.index + 1).dim());
    }
    line.push_span(format!("   Moves {}", game.played().len()));
    if let Some(par) = game.par.or(session.level().par()) {
        line.push_span(format!("   Par {par}"));
    }
    if let Some(best) = session.best[session.index] {
        line.push_span(format!("   Best {best}"));
    }
    line
}

fn notice(session: &Session, depth: ColourDepth) -> Line<'static> {
    let (level, game) = (session.level(), &session.game);
    let played = game.played().len();
    let (text, colour) = match (game.ending, game.advice) {
        _ if game.motion.is_some() => return last_moves(session),
        (Some(Ending::Won), _) => (win_message(session), Color::Green),
        (Some(ending), _) => (
            format!(
                "{}. Undo or restart.",
                render::describe_ending(level, ending, played, Locale::En)
            ),
            Color::Red,
        ),
        (None, Some(Advice::Stuck)) => {
            (Advice::Stuck.sentence(level, played, Locale::En), Color::Yellow)
        }
        (None, Some(advice)) if game.wants_hint => {
            (advice.sentence(level, played, Locale::En), Color::Cyan)
        }
        (None, None) if game.wants_hint => ("Looking for a hint…".to_owned(), Color::Cyan),
        (None, _) => return last_moves(session),
    };
    Line::styled(printable(&text), depth.text(colour).bold())
}

fn win_message(session: &Session) -> String {
    let played = session.game.played().len();
    let against_par = match session.game.par {
        Some(par) if played > par => format!(", {} over par.", played - par),
        Some(_) => ": a perfect game!".to_owned(),
        None => ".".to_owned(),
    };
    let onward = if session.has_next() { " Enter opens the next level." } else { "" };
    render::describe_ending(session.level(), Ending::Won, played, Locale::En)
        + &against_par
        + onward
}

fn last_moves(session: &Session) -> Line<'static> {
    let played = session.game.played();
    let shown = &played[played.len().saturating_sub(LISTED_MOVES)..];
    let arrows = shown.iter().map(|direction| ["↑ ", "↓ ", "← ", "→ "][direction.index()]);
    let earlier = (shown.len() < played.len()).then_some("… ");
    Line::from(String::from_iter(earlier.into_iter().chain(arrows))).dim()
}

fn keys(session: &Session) -> Line<'static> {
    let levels = (session.levels.len() > 1).then_some(("n/p", "level"));
    let keys = [("←↑↓→", "move"), ("u", "undo"), ("y", "redo"), ("r", "restart"), ("h", "hint")];
    (keys.into_iter().chain(levels).chain([("q", "quit")]))
        .flat_map(|(key, meaning)| [Span::from(key).bold(), format!("\u{a0}{meaning}  ").dim()])
        .collect()
}
