//! Files that people really save or paste.

use encoding_rs::EUC_KR;

use crate::common::{refusal, run};
use crate::input;

const MAZE: &str = "rules: gather\n\nooo\n##o\nooo\n";
const BOARD: &str = "3 6\n######\n#B#RO#\n######\n";

fn converted(name: &str) -> String {
    let done = run(&["convert", &input(name)], "");
    assert_eq!(done.exit, 0, "{}", done.stderr);
    done.stdout
}

#[test]
fn an_encoding_is_named_and_never_guessed() {
    let file = input("full-width-cp949.txt");
    for command in ["solve", "count", "convert", "analyze", "gather"] {
        assert!(refusal(&[command, &file], "").contains("`--encoding`"), "{command}");
    }
    for label in ["euc-kr", "CP949"] {
        assert_eq!(
            run(&["solve", "--json", "--encoding", label, &file], "").json()[0]["length"],
            3
        );
    }
    assert_eq!(run(&["answer", "16197", "--encoding", "euc-kr", &file], "").stdout, "3\n");
    assert!(refusal(&["solve", "--encoding", "klingon", &file], "").contains("euc-kr"));

    let utf16 = Vec::from_iter(BOARD.encode_utf16().flat_map(u16::to_le_bytes));
    assert!(run(&["answer", "13460"], &utf16).stderr.contains("`--encoding`"));
    assert_eq!(run(&["answer", "13460", "--encoding", "utf-16le"], &utf16).stdout, "1\n");
    let marked = "\u{feff}title: 구슬\nrules: thinkfun\nG.O";
    assert_eq!(run(&["solve", "--json", "--encoding", "gbk"], marked).json()[0]["level"], "구슬");
    let picture = run(&["convert", "--encoding", "euc-kr", &input("sixteen-bit.png")], "");
    assert_eq!(picture.stdout, MAZE);
}

#[test]
fn undecodable_bytes_cost_a_warning_where_they_change_no_answer() {
    for text in [
        format!("예제 입력 1\n{BOARD}"),
        format!("{BOARD}예제 출력 1\n1\n"),
        "title: 구슬\nrules: thinkfun\nG.O".to_owned(),
        "; 구슬\nrules: thinkfun\nG.O".to_owned(),
        "구슬 게임\n2 1 0\n0 0\n0 1\n0 0 0".to_owned(),
    ] {
        let done = run(&["solve", "--json"], EUC_KR.encode(&text).0);
        assert_eq!((done.exit, &done.json()[0]["length"]), (0, &1.into()), "{text}");
        assert!(
            done.stderr.starts_with("warning") && done.stderr.contains("`--encoding`"),
            "{text}"
        );
    }
    for text in [
        "예제 입력 1\no.#\n.o#",
        "goal: clear 빨강\n1 = piece 파랑\n1.O",
        "goal: cover\n가 = wall\nR가r",
        "goal: cover\nｌｉｍｉｔ：０\nR.r",
        "2 2\n＃ｏ\n.o",
        "１ １\n1 0\n1 1",
        "2 1 0\n0 ０\n0 1\n0 0 0",
    ] {
        let done = run(&["solve"], EUC_KR.encode(text).0);
        assert!(done.exit == 2 && done.stderr.contains("`--encoding`"), "{text}: {}", done.stderr);
    }
}

#[test]
fn mazes_as_other_programs_save_them() {
    for name in
        ["one-line.json", "indented.json", "numpy-repr.txt", "pillow-bool.npy", "sixteen-bit.png"]
    {
        assert_eq!(converted(name), MAZE, "{name}");
    }
    for (name, width) in [("numpy-wrapped-even.txt", 72), ("numpy-wrapped.txt", 40)] {
        let rows = ("o".repeat(width) + "\n").repeat(2);
        assert_eq!(converted(name), format!("rules: gather\n\n{rows}"));
    }
    assert_eq!(converted("movingai.map"), "rules: gather\n\noo#\no#o\n");
    assert_eq!(converted("tiny.jpg"), "rules: gather\n\no#\noo\n");
    assert!(refusal(&["convert", &input("numpy-elided.txt")], "").contains("`numpy.save`"));
    assert!(refusal(&["convert"], "GIF89a and so on").contains("PNG, PGM, BMP or JPEG"));
}

#[test]
fn the_unknown_of_a_robots_map_is_a_wall_and_a_warning() {
    assert_eq!(converted("ros.pgm").matches('o').count(), 3);
    let file = input("ros-grey-bridge.png");
    let done = run(&["gather", "--json", &file], "");
    assert!(done.json()[0]["status"] == "unsolvable" && done.stderr.contains("3 shades"));
    assert_eq!(run(&["convert", "--invert", &file], "").stdout, "rules: gather\n\n###\n#o#\n#o#\n");
}

/// A PGM of 60 by 60 pixels, by each one's distance from a diagonal and its number.
fn diagonal(shade: impl Fn(f32, usize) -> f32) -> Vec<u8> {
    let pixel = |at: usize| shade(((at / 60) as f32 - (at % 60) as f32 * 0.93).abs(), at) as u8;
    b"P5 60 60 255\n".iter().copied().chain((0..3600).map(pixel)).collect()
}

#[test]
fn a_third_shade_is_refused_until_a_threshold_settles_it() {
    let file = input("one-white-pixel.png");
    assert!(refusal(&["gather", &file], "").contains("`--threshold N`"));
    let done = run(&["gather", "--json", "--threshold", "140", &file], "");
    assert_eq!((&done.json()[0]["particles"], done.stderr.as_str()), (&9.into(), ""));
    assert!(refusal(&["convert", "--threshold", "9"], BOARD).contains("only for a picture"));

    let level = |picture, flags: &[&str]| run(&[&["convert"], flags].concat(), picture);
    let sharp = level(diagonal(|away, _| if away < 8.0 { 255.0 } else { 0.0 }), &[]).stdout;
    for vessel in [24.0, 40.0, 128.0, 205.0] {
        for noise in [1, 9] {
            for white in [1, 40] {
                let picture = diagonal(|away, at| match away < 8.0 {
                    true if (1800..1800 + 60 * white).contains(&at) && away < 0.5 => 255.0,
                    true => vessel + (at * at % 101 % noise) as f32,
                    false => (at * at % 103 % noise) as f32,
                });
                let done = level(picture.clone(), &[]);
                assert!(done.exit == 2 || done.stdout == sharp, "{vessel} {noise} {white}");
                assert_eq!(level(picture, &["--threshold", "12"]).stdout, sharp);
            }
        }
    }
    let blurred = level(diagonal(|away, _| (8.5 - away).clamp(0.0, 1.0) * 200.0), &[]);
    assert!(blurred.exit == 0 && blurred.stderr.contains("blurred"), "{}", blurred.stderr);
    assert!(blurred.stdout.bytes().zip(sharp.bytes()).filter(|(a, b)| a != b).count() < 5);
}

#[test]
fn one_white_pixel_does_not_make_a_grey_floor_a_wall() {
    let floor = |grey| run(&["convert"], diagonal(|_, at| if at == 70 { 255.0 } else { grey }));
    assert_eq!(floor(254.0).stdout.matches('o').count(), 3600);
    assert_eq!((floor(200.0).exit, floor(100.0).exit), (2, 2));
    let mask = run(&["convert"], diagonal(|_, at| f32::from(at < 60)));
    assert_eq!(mask.stdout.matches('o').count(), 60);
}

#[test]
fn transparent_pixels_are_read_only_beside_one_clear_shade() {
    let read = |drawn: [u8; 2]| {
        let head =
            b"P7\nWIDTH 3\nHEIGHT 1\nDEPTH 2\nMAXVAL 255\nTUPLTYPE GRAYSCALE_ALPHA\nENDHDR\n";
        let done = run(&["convert"], [&head[..], &[drawn[0], 255, drawn[1], 255, 0, 0]].concat());
        done.stdout.lines().last().map(str::to_owned).ok_or(done.stderr.contains("`--threshold"))
    };
    assert_eq!([[0, 0], [255, 255]].map(read), ["##o", "oo#"].map(|row| Ok(row.to_owned())));
    assert_eq!([[0, 255], [140, 140]].map(read), [Err(true), Err(true)]);
}

#[test]
fn a_jpeg_may_have_data_after_its_end_but_may_not_lack_its_end() {
    let whole = std::fs::read(input("tiny.jpg")).unwrap();
    let followed = run(&["convert"], [&whole[..], &[7; 5000], &whole[..100]].concat());
    assert_eq!(followed.stdout, converted("tiny.jpg"));
    let length = (whole.len() as u16 + 2).to_be_bytes();
    let with_thumbnail = [&[0xff, 0xd8, 0xff, 0xe2], &length[..], &whole, &whole[2..]].concat();
    assert_eq!(run(&["convert"], &with_thumbnail).stdout, followed.stdout);
    let cut = run(&["convert"], &with_thumbnail[..with_thumbnail.len() - 6]);
    assert!(cut.exit == 2 && cut.stderr.contains("cut short"), "{}", cut.stderr);
}

#[test]
fn a_picture_with_large_cells_gets_a_hint_and_a_flag() {
    let file = input("eight-pixels.png");
    assert!(run(&["convert", &file], "").stderr.contains("`--cell-pixels 8`"));
    let done = run(&["convert", "--cell-pixels", "8", &file], "");
    assert_eq!((done.stdout.as_str(), done.stderr.as_str()), (MAZE, ""));
    assert!(refusal(&["convert", "--cell-pixels", "6", &file], "").contains("mixed"));
    assert_eq!(run(&["convert", "--cell-pixels", "6", "--threshold", "128", &file], "").exit, 0);
    assert!(refusal(&["convert", "--cell-pixels", "7", &file], "").contains("do not divide"));
    assert!(refusal(&["convert", "--cell-pixels", "2"], BOARD).contains("only for a picture"));
}

#[test]
fn boards_as_learners_paste_them() {
    for (name, answers) in [
        ("with-answers.txt", "1\n-1\n"),
        ("counted.txt", "1\n-1\n"),
        ("with-label.txt", "1\n"),
        ("one-line-board.txt", "1\n"),
    ] {
        let done = run(&["answer", "13460", &input(name)], "");
        assert_eq!((done.exit, done.stdout.as_str(), done.stderr.as_str()), (0, answers, ""));
        assert_eq!(
            run(&["solve", "--json", &input(name)], "").json().len(),
            answers.lines().count()
        );
    }
    let short = run(&["answer", "13460"], format!("3\n{BOARD}{BOARD}"));
    assert!(short.exit == 2 && short.stderr.contains("promises 3 boards"), "{}", short.stderr);
}

#[test]
fn a_file_of_no_known_format_is_told_so() {
    let files = ["underscore.txt", "unknown-letter.txt"];
    let saved = files.map(|name| std::fs::read_to_string(input(name)).unwrap());
    let others =
        ["import sys\nprint(1)", "name: maze\nsize: 3", "{\"a\": 1}", "A.B\nC.D", "3\n.Z."];
    for text in saved.iter().map(String::as_str).chain(others) {
        let message = refusal(&["solve"], text);
        assert!(message.contains("the format is not recognised"), "{message}");
        assert!(["AtCoder", "RIT", "Coins", "Marble"].iter().all(|name| !message.contains(name)));
    }
}
