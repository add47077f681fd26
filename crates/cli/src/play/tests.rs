use ratatui::Terminal;
use ratatui::backend::TestBackend;

use super::colours::ColourDepth;
use super::game::{Action, Session};
use super::screen;
use tiltwise_core::format::{parse_moves, read_levels};
use tiltwise_core::level::Move;
use tiltwise_core::runtime::Options;
use tiltwise_core::testing::random;

const WINDING: &str = "title: Winding\nrules: marble-escape\n...RB\n.####\n.....\n####.\nO....\n";

fn session(pack: &str) -> Session {
    let levels = read_levels(pack.as_bytes()).map(Result::unwrap).collect();
    Session::new(levels, 0, Options::new().threads(1))
}

fn picture(session: &Session, width: u16, height: u16) -> String {
    let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
    terminal.draw(|frame| screen::draw(frame, session, ColourDepth::Indexed)).unwrap();
    terminal.backend().to_string()
}

/// The screen once all has come to rest.
fn after(session: &mut Session, actions: impl IntoIterator<Item = Action>) -> String {
    actions.into_iter().for_each(|action| session.act(action));
    session.game.motion = None;
    while session.is_busy() {
        std::thread::yield_now();
        session.update();
    }
    picture(session, 80, 24)
}

fn tilts(moves: &str) -> Vec<Action> {
    parse_moves(moves).unwrap().into_iter().map(Action::Tilt).collect()
}

#[test]
fn a_win_is_set_against_par_and_leads_to_the_next_level() {
    let mut session = session(&format!("{WINDING}---\ntitle: Second\ngoal: cover\nR.r\n"));
    assert!(after(&mut session, [Action::Continue]).contains("(1 of 2)   Moves 0   Par 5"));
    assert!(after(&mut session, tilts("LRLDRDL")).contains("Solved in 7 moves, 2 over par."));
    session.act(Action::Restart);
    assert!(after(&mut session, tilts("LDRDLUU")).contains("Solved in 5 moves: a perfect game!"));
    assert!(after(&mut session, [Action::Continue]).contains("Second (2 of 2)   Moves 0   Par 1"));
    assert!(after(&mut session, [Action::Next, Action::Previous]).contains("Best 5"));
}

#[test]
fn undo_and_redo_follow_one_line_of_play() {
    let mut session = session(WINDING);
    let start = after(&mut session, tilts("UU"));
    assert!(start.contains("Moves 0"), "a move that changes nothing does not count");
    let two = after(&mut session, tilts("LD"));
    assert_eq!(after(&mut session, [Action::Undo; 3]), start);
    assert_eq!(after(&mut session, [Action::Redo; 3]), two);
    after(&mut session, [Action::Undo, Action::Tilt(Move::Right), Action::Redo]);
    assert_eq!(session.game.played(), [Move::Left, Move::Right]);
}

#[test]
fn hints_and_dead_ends_follow_the_position_and_the_limit() {
    let mut session = session(&format!("limit: 6\n{WINDING}"));
    session.act(Action::Tilt(Move::Left));
    assert!(after(&mut session, [Action::Hint]).contains("Hint: Down. You can win in 4 moves."));
    assert!(after(&mut session, tilts("R")).contains("can no longer be won within its limit"));
    assert!(after(&mut session, tilts("LRLR")).contains("Out of moves"));
}

#[test]
fn a_title_cannot_steer_the_terminal() {
    let mut draft = WINDING.parse::<tiltwise_core::level::Level>().unwrap().draft().clone();
    draft.title = Some("a\x1b[2Jb".to_owned());
    let session = Session::new(vec![draft.finish().unwrap()], 0, Options::new().threads(1));
    assert!(picture(&session, 80, 24).contains("a\\u{1b}[2Jb"));
}

#[test]
fn doors_gates_portals_and_wrapping_edges_show_without_colour() {
    let legend = "D = door a\nk = key a\n% = gate\n1 = portal 1\n";
    let mut session = session(&format!("edge: wrap\ngoal: none\n{legend}k.D.#R%\n1.....1\n"));
    let start = after(&mut session, []);
    for look in ["▓ A ▓", "│A├╥╖", "├ : ┤", "{ 1 }", "↔", "↕", "A gate lets"] {
        assert!(start.contains(look), "{look} in {start}");
    }
    let later = after(&mut session, tilts("R"));
    assert!(later.contains("╎ A ╎") && later.contains("┣╋╋╋┫") && !later.contains('╥'), "{later}");
}

#[test]
fn a_gap_in_the_board_has_an_outline() {
    let mut session = session("edge: fall\ngoal: none\n* = outside\nR..\n.*.\n...\n");
    assert!(after(&mut session, []).contains("┆       ┆       ┆       ┆"));
}

#[test]
fn every_board_is_drawn_at_every_size() {
    let levels = (0..60).map(|seed| random::level(seed, 1..=14, 1..=6)).collect();
    let mut session = Session::new(levels, 0, Options::new().threads(1).memory(1 << 20));
    for index in 0..60 {
        session.act(Action::Tilt(Move::ALL[index % 4]));
        for (width, height) in [(1, 0), (1, 1), (9, 11), (31, 20), (80, 24)] {
            picture(&session, width, height);
        }
        session.act(Action::Restart);
        let (level, shown) = (session.level(), picture(&session, 130, 64));
        // A box has a frame of its own, and a body has none, but a mark after each emblem.
        let marks = ["▗▄▄▄▖", "┏━━━┓", "+█", "+▒"].map(|mark| shown.matches(mark).count());
        assert_eq!(marks.iter().sum::<usize>(), level.pieces().len(), "{level}{shown}");
        session.act(Action::Next);
    }
}
