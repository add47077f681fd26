//! Holds the contest solvers to the plain rules, and the tidy reader to the tolerant one.

use rand::rngs::ChaCha8Rng;
use rand::seq::index::sample;
use rand::{RngExt, SeedableRng};

use super::{AnswerError, Problem, answer_stream, answer_tidy};
use tiltwise_core::format::{self, parse_moves};
use tiltwise_core::runtime::{Kernel, Options};
use tiltwise_core::testing::reference;

fn board(problem: Problem, rng: &mut ChaCha8Rng) -> String {
    let (ring, most, things) =
        if problem == Problem::TwoCoins { (0, 20, "oo") } else { (1, 8, "RBO") };
    let (height, width) = loop {
        let sides = (rng.random_range(1..=most), rng.random_range(1..=most));
        if sides.0 * sides.1 >= things.len() {
            break sides;
        }
    };
    let walls = rng.random_range(0.0..0.45);
    let mut cells: Vec<char> =
        (0..height * width).map(|_| if rng.random_bool(walls) { '#' } else { '.' }).collect();
    sample(rng, cells.len(), things.len())
        .iter()
        .zip(things.chars())
        .for_each(|(at, thing)| cells[at] = thing);
    let (side, edge) = ("#".repeat(ring), ("#".repeat(width + 2) + "\n").repeat(ring));
    let rows: String = cells
        .chunks(width)
        .map(|row| format!("{side}{}{side}\n", String::from_iter(row)))
        .collect();
    format!("{} {}\n{edge}{rows}{edge}", height + 2 * ring, width + 2 * ring)
}

fn answers(
    problem: Problem,
    text: impl AsRef<[u8]>,
    threads: usize,
) -> (String, Result<(), AnswerError>) {
    let mut out = Vec::new();
    let result = answer_stream(problem, text.as_ref(), &mut out, &Options::new().threads(threads));
    (String::from_utf8(out).unwrap(), result)
}

#[test]
fn every_problem_is_answered_as_plain_search_answers_it() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for problem in Problem::ALL.repeat(500) {
        let text = board(problem, &mut rng);
        let level =
            format::contest_boards(text.as_bytes(), problem.preset(), Default::default(), 0)
                .next()
                .unwrap()
                .unwrap();
        let Some(found) = reference::explore(&level, 3000) else { continue };
        let mut expected = String::new();
        let is_allowed = |moves: &Vec<_>| problem.limit().is_none_or(|limit| moves.len() <= limit);
        problem.write_answer(found.shortest.filter(is_allowed).as_deref(), &mut expected);
        for kernel in Kernel::available() {
            let got = answer_tidy(problem, text.as_bytes(), kernel).text;
            assert_eq!(got.lines().next(), expected.lines().next(), "{problem}: {text}");
            assert_eq!(got.len(), expected.len());
            assert!(
                got.lines().skip(1).all(|moves| level.verify(&parse_moves(moves).unwrap()).wins())
            );
        }
    }
}

#[test]
fn what_the_tidy_reader_takes_the_tolerant_one_takes_too() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    for problem in [Problem::MarbleEscape4, Problem::TwoCoins].repeat(2000) {
        let mut text = board(problem, &mut rng).into_bytes();
        let (at, byte) =
            (rng.random_range(0..text.len()), b"#.RBOo\n\r 13\0"[rng.random_range(0..12)]);
        drop(
            text.splice(at..at + rng.random_range(0..2), (0..rng.random_range(0..2)).map(|_| byte)),
        );
        let tidy = answer_tidy(problem, &text, Kernel::Portable);
        if tidy.bytes > 0 {
            let level = format::contest_boards(
                &text[..tidy.bytes],
                problem.preset(),
                Default::default(),
                0,
            )
            .next()
            .unwrap()
            .unwrap();
            let mut expected = String::new();
            let outcome =
                tiltwise_search::solve(&level.with_limit(problem.limit()), &Options::new());
            problem.write_answer(
                outcome.solution().map(tiltwise_search::Solution::moves),
                &mut expected,
            );
            assert_eq!(tidy.text, expected, "{}", String::from_utf8_lossy(&text));
        }
    }
}

#[test]
fn a_single_board_is_solved_as_its_level_is() {
    let (mut rng, mut taken) = (ChaCha8Rng::seed_from_u64(4), 0);
    for problem in [Problem::MarbleEscape4, Problem::TwoCoins].repeat(3000) {
        let mut text = board(problem, &mut rng);
        if rng.random_bool(0.5) {
            let (at, mark) = (rng.random_range(0..text.len()), rng.random_range(0..12));
            text.replace_range(at..at + rng.random_range(0..2), &"#.RBOo\n\r 13\0"[mark..=mark]);
        }
        let Some(tidy) = super::TidyBoard::read(&text) else { continue };
        let level: tiltwise_core::level::Level = text.parse().expect(&text);
        let outcome = tiltwise_search::solve(&level, &Options::new());
        assert_eq!(tidy.solve().as_deref(), outcome.solution().map(|it| it.moves()), "{text}");
        assert_eq!((level.title(), level.par(), level.limit()), (None, None, tidy.limit()));
        assert!(level.warnings().is_empty(), "{text}");
        taken += 1;
    }
    assert!(taken > 3000);
}

#[test]
fn a_long_input_keeps_its_order_and_its_line_numbers_however_it_was_saved() {
    let (problem, mut rng) = (Problem::MarbleEscape3, ChaCha8Rng::seed_from_u64(3));
    let mut boards: Vec<String> = (0..3000).map(|_| board(problem, &mut rng)).collect();
    let each = |boards: &[String]| {
        boards.iter().map(|board| answers(problem, board, 1).0).collect::<String>()
    };
    let expected = each(&boards);
    boards[2000] = boards[2000].replace('\n', "  \n");
    for (text, threads) in
        [(boards.concat(), 1), (boards.join("\n"), 3), (boards.concat().replace('\n', "\r\n"), 2)]
    {
        let (got, result) = answers(problem, text.trim_end(), threads);
        assert!(got == expected && result.is_ok());
    }
    boards[1500] = boards[1500].replace('R', "?");
    let (got, Err(AnswerError::Invalid(error))) = answers(problem, boards.concat(), 2) else {
        panic!("no error")
    };
    assert!(got == each(&boards[..1500]));
    assert_eq!(
        error.line(),
        1 + boards.concat().lines().position(|line| line.contains('?')).unwrap()
    );
}
