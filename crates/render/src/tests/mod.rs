mod tiles;

use resvg::tiny_skia::Pixmap;
use resvg::usvg::roxmltree::Document;

use super::board::Board;
use super::canvas::{Canvas, Drawing};
use super::ground::centre;
use super::motion::Motion;
use super::replay::{grid_point, turns};
use super::theme::{ColourLook, Palette, Rgb};
use super::{FileType, Picture, RenderError, Style, Theme, raster};
use tiltwise_core::format::parse_moves;
use tiltwise_core::level::{Level, Move, Status, Tile};
use tiltwise_core::runtime::Options;
use tiltwise_core::testing::random;

const WINDING: &str = "title: Winding\nrules: marble-escape\n...RB\n.####\n.....\n####.\nO....\n";

fn try_draw(picture: Picture, file_type: FileType) -> Result<Vec<u8>, RenderError> {
    picture.render(Style::new(file_type).speed(4.0), &Options::new())
}

fn well_formed(svg: Result<Vec<u8>, RenderError>) -> String {
    let text = String::from_utf8(svg.unwrap()).unwrap();
    Document::parse(&text).unwrap();
    text
}

fn svg(picture: Picture) -> String {
    well_formed(try_draw(picture, FileType::Svg))
}

fn random_moves(seed: u64) -> Vec<Move> {
    (0..6)
        .map(|step| Move::ALL[(seed.wrapping_mul(2_654_435_761) >> (3 * step)) as usize % 4])
        .collect()
}

/// The board alone, one pixel to a unit.
fn board_pixels(level: &Level) -> Pixmap {
    let canvas = Canvas::new(Theme::Light);
    let board = Board::new(level, &canvas).unwrap();
    let markup = board.ground() + &board.position(&level.start());
    let drawing = Drawing { size: board.size(), title: String::new(), markup };
    raster::pixels(&canvas, &drawing, 1).unwrap()
}

#[test]
fn glides_end_where_the_rules_put_the_pieces() {
    for seed in 0..300 {
        let (level, moves) = (random::level(seed, 1..=7, 1..=6), random_moves(seed));
        for turn in turns(&level, &moves) {
            let (after, status) = level.play(&turn.before, turn.direction);
            let motion = Motion::of(&level, &turn).unwrap();
            let ends = motion.glides.iter().map(|glide| motion.pose(glide, motion.seconds + 0.01));
            let mut standing: Vec<_> =
                ends.filter(|pose| pose.1 > 0.0).map(|pose| pose.0).collect();
            standing.sort_by(|one, other| (one.1, one.0).partial_cmp(&(other.1, other.0)).unwrap());
            let wanted: Vec<_> =
                after.pieces.iter().map(|piece| grid_point(&level, piece.cell)).collect();
            assert_eq!(standing, wanted, "{level}");
            assert_eq!(turn.loss_point(&level).is_some(), status == Status::Lost, "{level}");
        }
        svg(Picture::animation(&level, &moves));
        svg(Picture::steps(&level, &moves));
    }
}

#[test]
fn walls_are_drawn_on_wall_cells_alone() {
    for level in (0..40).map(|seed| random::level(seed, 1..=7, 1..=3)) {
        let pixmap = board_pixels(&level);
        // A spike is partly of the walls' colour.
        for (cell, tile) in level.tiles().filter(|entry| !matches!(entry.1, Tile::Spike(_))) {
            let (x, y) = centre(grid_point(&level, cell));
            let pixel = pixmap.pixel(x as u32, y as u32).unwrap();
            let colour = Rgb([pixel.red(), pixel.green(), pixel.blue()]);
            assert_eq!(colour == Palette::LIGHT.wall, tile == Tile::Wall, "{level}");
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
    let looks = ColourLook::all(&levels[0]);
    let emblems: std::collections::HashSet<_> =
        looks.iter().map(|look| format!("{:?}", look.emblem)).collect();
    assert_eq!((looks.len(), emblems.len()), (7, 7));
}

const HOSTILE_TITLES: [&str; 2] = ["</title><script>alert(\"&\")</script>", "구슬 <script> & ]]>"];

#[test]
fn a_title_stays_text() {
    for title in HOSTILE_TITLES {
        let level: Level = format!("title: {title}\ngoal: cover\nR.r").parse().unwrap();
        let still = svg(Picture::start(&level));
        assert!(!still.contains("<script"));
        let document = Document::parse(&still).unwrap();
        assert!(document.descendants().any(|node| node.text() == Some(title)));
    }
}

#[test]
fn a_position_is_drawn_as_a_level_that_starts_there() {
    let [level, later, other]: [Level; 3] = ["R$.\n..$", "..R\n..$", "B$"]
        .map(|grid| format!("goal: collect\n{grid}").parse().unwrap());
    let (position, _) = level.play(&level.start(), Move::Right);
    let png = |picture| try_draw(picture, FileType::Png);
    assert_eq!(png(Picture::position(&level, &position)), Ok(png(Picture::start(&later)).unwrap()));
    assert!(matches!(png(Picture::position(&other, &position)), Err(RenderError::Invalid(_))));
}

#[test]
fn a_scale_or_speed_out_of_range_is_refused() {
    let (level, usual): (Level, _) = (WINDING.parse().unwrap(), Style::new(FileType::Gif));
    for style in [usual.scale(0.0), usual.scale(f32::NAN), usual.speed(-1.0), usual.speed(21.0)] {
        let drawn = Picture::animation(&level, &[Move::Left]).render(style, &Options::new());
        assert!(matches!(drawn, Err(RenderError::Invalid(_))), "{style:?}");
    }
}

#[test]
fn a_gif_adds_up_to_the_last_position() {
    let (level, moves): (Level, _) = (WINDING.parse().unwrap(), parse_moves("LDRDL").unwrap());
    let bytes = try_draw(Picture::animation(&level, &moves), FileType::Gif).unwrap();
    let mut options = ::gif::DecodeOptions::new();
    options.set_color_output(::gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(&bytes[..]).unwrap();
    let width = usize::from(decoder.width());
    let (mut screen, mut reds) = (vec![[0; 4]; width * usize::from(decoder.height())], Vec::new());
    let red = ColourLook::all(&level)[0].colour.0;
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
fn a_sheet_has_its_answers_on_pages_of_their_own_and_its_titles_as_text() {
    let text = |number: usize| WINDING.replace("Winding", HOSTILE_TITLES[number % 2]);
    let exercise = |number| {
        let level: Level = text(number).parse().unwrap();
        let answer = tiltwise_search::solve(&level, &Options::new().threads(1));
        super::Exercise { level, number, answer }
    };
    let exercises: Vec<_> = (1..=10).map(exercise).collect();
    let style = Style::new(FileType::Svg);
    let sheet = |page| {
        let heading = Some(HOSTILE_TITLES.concat());
        let layout = super::SheetLayout { heading, page, ..Default::default() };
        super::render_sheet(&exercises, &layout, style, &Options::new())
    };
    let answers = |page| well_formed(sheet(Some(page))).matches("LDRDL").count();
    assert_eq!([1, 2, 3].map(answers), [0, 0, 10]);
    assert_eq!(sheet(Some(4)).unwrap_err().to_string(), "there is no page 4: the sheet has 3");
    assert!(!well_formed(sheet(None)).contains("<script"));
}

#[test]
fn a_long_game_becomes_a_time_lapse_of_bounded_size() {
    let level: Level = "goal: none\nR.".parse().unwrap();
    let moves = [Move::Right, Move::Left].repeat(20_000);
    assert!(svg(Picture::animation(&level, &moves)).len() < 1 << 20);
    let strip = try_draw(Picture::steps(&level, &moves), FileType::Svg);
    assert!(matches!(strip, Err(RenderError::TooLarge(_))));
}
