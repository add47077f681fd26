use resvg::tiny_skia::Pixmap;
use resvg::usvg::roxmltree::Document;

use super::replay::{spot, turns};
use super::*;
use crate::level::{Status, Tile, random};
use crate::{Options, parse_moves};

const WINDING: &str = "title: Winding\nrules: marble-escape\n...RB\n.####\n.....\n####.\nO....\n";

fn try_draw(subject: Subject, file_type: FileType) -> Result<Vec<u8>, RenderError> {
    let style = Style { file_type, theme: &Theme::LIGHT, scale: 1.0, speed: 4.0 };
    render(subject, style, &Options::new())
}

fn svg(subject: Subject) -> String {
    let text = String::from_utf8(try_draw(subject, FileType::Svg).unwrap()).unwrap();
    Document::parse(&text).unwrap();
    text
}

fn wander(seed: u64) -> Vec<Move> {
    (0..6)
        .map(|step| Move::ALL[(seed.wrapping_mul(2_654_435_761) >> (3 * step)) as usize % 4])
        .collect()
}

/// The board alone, one pixel to a unit.
fn board_pixels(level: &Level) -> Pixmap {
    let canvas = Canvas::new(&Theme::LIGHT);
    let board = Board::new(level, &canvas).unwrap();
    let markup = board.ground() + &board.position(&level.start());
    let drawing = Drawing { size: board.size(), title: String::new(), markup };
    raster::pixels(&canvas, &drawing, 1.0, 1).unwrap()
}

#[test]
fn glides_end_where_the_rules_put_the_pieces() {
    for seed in 0..300 {
        let (level, moves) = (random::level(seed, 1..=7, 1..=6), wander(seed));
        for turn in turns(&level, &moves) {
            let (after, status) = level.play(&turn.before, turn.direction);
            let ends = turn.glides.iter().map(|glide| glide.pose(turn.seconds() + 0.01));
            let mut standing: Vec<_> =
                ends.filter(|pose| pose.1 > 0.0).map(|pose| pose.0).collect();
            standing.sort_by(|one, other| (one.1, one.0).partial_cmp(&(other.1, other.0)).unwrap());
            let wanted: Vec<_> =
                after.pieces.iter().map(|piece| spot(&level, piece.cell)).collect();
            assert_eq!(standing, wanted, "{level}");
            assert_eq!(turn.blame().is_some(), status == Status::Lost, "{level}");
            assert_eq!(turn.spends(&level).len(), after.spent.len() - turn.before.spent.len());
        }
        svg(Subject::Animation(&level, &moves));
        svg(Subject::Steps(&level, &moves));
    }
}

#[test]
fn walls_are_drawn_on_wall_cells_alone() {
    for level in (0..40).map(|seed| random::level(seed, 1..=7, 1..=3)) {
        let pixmap = board_pixels(&level);
        for (cell, tile) in level.tiles() {
            let (x, y) = Board::centre(spot(&level, cell));
            let pixel = pixmap.pixel(x as u32, y as u32).unwrap();
            let colour = Rgb([pixel.red(), pixel.green(), pixel.blue()]);
            assert_eq!(colour == Theme::LIGHT.wall, tile == Tile::Wall, "{level}");
        }
    }
}

#[test]
fn every_kind_of_cell_has_its_own_look_and_every_colour_its_own_emblem() {
    let cell = |symbol: char| format!("goal: none\n1 = piece one\n2 = piece only\n{symbol}o");
    let levels: Vec<Level> =
        ".#OU_$RGBYorgbyx12".chars().map(|symbol| cell(symbol).parse().unwrap()).collect();
    let looks: std::collections::HashSet<_> =
        levels.iter().map(|level| board_pixels(level).take()).collect();
    assert_eq!(looks.len(), levels.len());
    let inks = Ink::all(&levels[0]);
    let signs: std::collections::HashSet<_> = inks.iter().map(Ink::sign).collect();
    assert_eq!((inks.len(), signs.len()), (7, 7));
}

#[test]
fn a_title_stays_text() {
    for title in ["</title><script>alert(\"&\")</script>", "구슬 <script> & ]]>"] {
        let level: Level = format!("title: {title}\ngoal: cover\nR.r").parse().unwrap();
        let exercise =
            Exercise { level: level.clone(), number: 1, answer: crate::Outcome::Unsolvable };
        let sheet = svg(Subject::Sheet(&[exercise], None));
        let still = svg(Subject::Start(&level));
        assert!(!sheet.contains("<script") && !still.contains("<script"));
        let document = Document::parse(&still).unwrap();
        assert!(document.descendants().any(|node| node.text() == Some(title)));
    }
}

#[test]
fn a_gif_adds_up_to_the_last_position() {
    let (level, moves): (Level, _) = (WINDING.parse().unwrap(), parse_moves("LDRDL").unwrap());
    let bytes = try_draw(Subject::Animation(&level, &moves), FileType::Gif).unwrap();
    let mut options = ::gif::DecodeOptions::new();
    options.set_color_output(::gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(&bytes[..]).unwrap();
    let width = usize::from(decoder.width());
    let (mut screen, mut reds) = (vec![[0; 4]; width * usize::from(decoder.height())], Vec::new());
    let red = Ink::all(&level)[0].colour.0;
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        let (left, top, across) =
            (usize::from(frame.left), usize::from(frame.top), usize::from(frame.width));
        for (index, pixel) in
            frame.buffer.as_chunks().0.iter().enumerate().filter(|entry| entry.1[3] > 0)
        {
            screen[(top + index / across) * width + left + index % across] = *pixel;
        }
        reds.push(screen.iter().filter(|pixel| pixel[..3] == red).count());
    }
    assert!(reds.len() > 15, "the pieces glide");
    assert!(reds[0] > 400 && reds[reds.len() - 1] == 0, "red starts on the board and drops");
}

#[test]
fn answers_stand_on_pages_of_their_own() {
    let level: Level = WINDING.parse().unwrap();
    let answer = crate::solve(&level, &Options::new().threads(1));
    let exercise = |number| Exercise { level: level.clone(), number, answer: answer.clone() };
    let exercises: Vec<_> = (1..=10).map(exercise).collect();
    let answers = |page| svg(Subject::Sheet(&exercises, Some(page))).matches("LDRDL").count();
    assert_eq!([1, 2, 3].map(answers), [0, 0, 10]);
    let beyond = try_draw(Subject::Sheet(&exercises, Some(4)), FileType::Svg);
    assert_eq!(beyond, Err(RenderError::NoSuchPage { wanted: 4, pages: 3 }));
}

#[test]
fn a_long_game_becomes_a_time_lapse_of_bounded_size() {
    let level: Level = "goal: none\nR.".parse().unwrap();
    let moves = [Move::Right, Move::Left].repeat(20_000);
    assert!(svg(Subject::Animation(&level, &moves)).len() < 1 << 20);
    let strip = try_draw(Subject::Steps(&level, &moves), FileType::Svg);
    assert!(matches!(strip, Err(RenderError::Limit { .. })));
}
