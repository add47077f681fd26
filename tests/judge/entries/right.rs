use std::collections::{HashSet, VecDeque};

const LIMIT: u32 = 10;

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let words: Vec<&str> = input.split_whitespace().collect();
    let (width, cells) = (words[2].len() as isize, words[2..].concat().into_bytes());
    let cell = |at: isize| cells[at as usize];
    let roll = |mut at: isize, step: isize| {
        while cell(at) != b'O' && cell(at + step) != b'#' {
            at += step;
        }
        at
    };
    let find = |wanted| cells.iter().position(|&cell| cell == wanted).unwrap() as isize;
    let (mut queue, mut seen) = (VecDeque::from([(find(b'R'), find(b'B'), 1)]), HashSet::new());
    while let Some((red, blue, tilts)) = queue.pop_front().filter(|next| next.2 <= LIMIT) {
        for step in [-width, width, -1, 1] {
            let mut to = [roll(red, step), roll(blue, step)];
            if cell(to[1]) == b'O' {
                continue;
            } else if cell(to[0]) == b'O' {
                return println!("{tilts}");
            } else if to[0] == to[1] {
                to[usize::from((red - blue) * step > 0)] -= step;
            }
            if seen.insert(to) {
                queue.push_back((to[0], to[1], tilts + 1));
            }
        }
    }
    println!("-1");
}
