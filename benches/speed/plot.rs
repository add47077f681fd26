//! Bar charts of speed and memory beside the first release's, as SVG.

use std::fmt::Write;

const WIDTH: usize = 720;
const LABEL_WIDTH: usize = 160;
const LONGEST_BAR: f64 = 490.0;
const BAR: usize = 15;
/// The release's colour and name, and then ours.
const PROGRAMS: [(&str, &str); 2] = [("#8a94a0", "first release"), ("#2b6cb0", "now")];

/// Its name is this benchmark's own, and needs no escaping.
pub struct Row {
    pub name: String,
    pub ratio: f64,
    /// For each position, in the order of [`PROGRAMS`].
    pub bytes: [f64; 2],
}

pub fn bars(rows: &[Row]) -> String {
    let (mut shapes, mut y) = (String::new(), 0);
    for (place, (colour, name)) in PROGRAMS.into_iter().enumerate() {
        shapes += &bar(480 + 130 * place, 2 * BAR, BAR as f64, colour, name);
    }
    let speeds = Vec::from_iter(rows.iter().map(|row| [1.0, row.ratio]));
    let bytes = Vec::from_iter(rows.iter().map(|row| row.bytes));
    for (heading, values) in [
        ("Speed on two threads, in times the first release's", speeds),
        ("Peak memory, in bytes a position", bytes),
    ] {
        y += 2 * BAR;
        let _ = writeln!(shapes, r#"<text x="16" y="{y}" font-weight="bold">{heading}</text>"#);
        let most = values.iter().flatten().copied().fold(1.0, f64::max);
        for (Row { name, .. }, pair) in rows.iter().zip(values) {
            y += BAR / 2;
            let (x, middle) = (LABEL_WIDTH - 8, y + 3 * BAR / 2);
            let _ =
                writeln!(shapes, r#"<text x="{x}" y="{middle}" text-anchor="end">{name}</text>"#);
            for (value, (colour, _)) in pair.into_iter().zip(PROGRAMS) {
                y += BAR;
                let length = value / most * LONGEST_BAR;
                shapes += &bar(LABEL_WIDTH, y, length, colour, &format!("{value:.1}"));
            }
        }
    }
    let height = y + BAR;
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" font-family=\"sans-serif\" \
         font-size=\"13\" fill=\"#1a202c\">\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{shapes}</svg>\n"
    )
}

/// A bar, and after it a label whose baseline is `y`.
fn bar(x: usize, y: usize, length: f64, colour: &str, label: &str) -> String {
    let (top, height, end) = (y + 3 - BAR, BAR - 1, x as f64 + length + 6.0);
    format!(
        r#"<rect x="{x}" y="{top}" width="{length:.0}" height="{height}" fill="{colour}"/><text x="{end:.0}" y="{y}">{label}</text>"#
    ) + "\n"
}
