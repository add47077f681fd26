//! The outline of a set of cells, as one SVG path with rounded corners.

use std::fmt::Write;

type Corner = (i32, i32);

/// Traces the cells `(column, row)` that are `inside`, among `columns` by `rows` cells and the ring
/// around them. `place` turns a corner of the grid into a point. Cells that touch at a corner join.
pub(crate) fn trace(
    (columns, rows): (i32, i32),
    inside: impl Fn(i32, i32) -> bool,
    place: impl Fn(Corner) -> (i32, i32),
    radius: i32,
) -> String {
    let inside =
        |(x, y): Corner| (-1..=columns).contains(&x) && (-1..=rows).contains(&y) && inside(x, y);
    let slot = |(x, y): Corner| ((y + 1) * (columns + 2) + x + 1) as usize;
    // Every loop has a stretch that heads east, along the top of a cell.
    let mut top_traced = vec![false; slot((columns, rows)) + 1];
    let mut path = String::new();
    for start in (-1..=rows).flat_map(|y| (-1..=columns).map(move |x| (x, y))) {
        if inside(start) && !inside((start.0, start.1 - 1)) && !top_traced[slot(start)] {
            let corners = walk(start, inside, |cell| top_traced[slot(cell)] = true);
            round(&corners.into_iter().map(&place).collect::<Vec<_>>(), radius, &mut path);
        }
    }
    path
}

/// The corners of the loop that leaves `start` eastwards with the inside on its right.
fn walk(
    start: Corner,
    inside: impl Fn(Corner) -> bool,
    mut passed_top_of: impl FnMut(Corner),
) -> Vec<Corner> {
    const EAST: Corner = (1, 0);
    let (mut at, mut heading, mut corners) = (start, EAST, Vec::new());
    loop {
        if heading == EAST {
            passed_top_of(at);
        }
        at = (at.0 + heading.0, at.1 + heading.1);
        let (left, right) = ((heading.1, -heading.0), (-heading.1, heading.0));
        let ahead = |side: Corner| {
            inside((at.0 + (heading.0 + side.0).min(0), at.1 + (heading.1 + side.1).min(0)))
        };
        if let Some(turn) = ahead(left).then_some(left).or((!ahead(right)).then_some(right)) {
            corners.push(at);
            heading = turn;
        }
        if (at, heading) == (start, EAST) {
            return corners;
        }
    }
}

fn round(corners: &[(i32, i32)], radius: i32, path: &mut String) {
    let count = corners.len();
    for (index, &(x, y)) in corners.iter().enumerate() {
        let towards =
            |other: (i32, i32)| ((other.0 - x).signum() * radius, (other.1 - y).signum() * radius);
        let back = towards(corners[(index + count - 1) % count]);
        let on = towards(corners[(index + 1) % count]);
        let _ = match (index, back.0) {
            (0, _) => write!(path, "M{} {}", x + back.0, y + back.1),
            (_, 0) => write!(path, "V{}", y + back.1),
            _ => write!(path, "H{}", x + back.0),
        };
        let _ = write!(path, "q{} {} {} {}", -back.0, -back.1, on.0 - back.0, on.1 - back.1);
    }
    path.push('Z');
}
