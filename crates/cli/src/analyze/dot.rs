//! The graph of positions in Graphviz's DOT language.

use crate::output::{Paint, printable};
use tiltwise_core::level::{Level, Move};
use tiltwise_design::Table;

/// A larger board would make each node a page, so its nodes get numbers instead.
const MOST_CELLS_DRAWN: usize = 400;

/// Wins are green and dead positions grey. The shortest solutions are bold.
pub(super) fn graph(level: &Level, table: &Table) -> String {
    let mut text = "digraph positions {\n".to_owned();
    if let Some(title) = level.title() {
        text += &format!("  label=\"{}\"; labelloc=t;\n", escaped(&printable(title)));
    }
    text += "  node [shape=box, style=filled, fillcolor=white, fontname=\"Courier\"];\n";
    let to_win = table.distances();
    let is_best = |row: usize| {
        to_win[row] != Table::NONE
            && table.depth(row).map(|depth| depth as u32 + to_win[row]) == Some(to_win[0])
    };
    for (number, successors) in table.successors().iter().enumerate() {
        let fill = match to_win[number] {
            0 => ", fillcolor=palegreen",
            Table::NONE => ", fillcolor=lightgrey",
            _ => "",
        };
        let border = if number == 0 { ", peripheries=2" } else { "" };
        text += &format!("  {number} [label=\"{}\"{fill}{border}];\n", label(level, table, number));
        for (direction, &next) in Move::ALL.iter().zip(successors) {
            if next == Table::NONE || next as usize == number {
                continue;
            }
            let style = match table.depth(next as usize) > table.depth(number) {
                true if is_best(next as usize) => ", penwidth=3, weight=8",
                true => "",
                false => ", color=grey60, fontcolor=grey40, constraint=false",
            };
            text += &format!("  {number} -> {next} [label=\"{direction}\"{style}];\n");
        }
    }
    text + "}\n"
}

fn label(level: &Level, table: &Table, number: usize) -> String {
    if level.width() * level.height() > MOST_CELLS_DRAWN {
        return number.to_string();
    }
    let position = table.position(number).expect("the number is that of a row");
    let rows = tiltwise_core::text::rows(level, &position, Paint::default());
    rows.iter().map(|row| escaped(row) + "\\l").collect()
}

/// Graphviz reads backslash escapes and HTML entities inside a quoted label.
fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
