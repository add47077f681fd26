//! The names under which Moodle, Canvas and GitHub Classroom export each pupil's work.

use tiltwise_contest::Problem;

/// Whose a file or a folder at the top of an export is.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Owner<'a> {
    pub(super) name: &'a str,
    pub(super) id: &'a str,
    /// The name that the pupil gave the file. It is empty for a folder.
    pub(super) file: String,
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

pub(super) fn owner(name: &str, problem: Problem) -> Option<Owner<'_>> {
    // A pupil's own name for a file may well have the problem's number in it.
    moodle(name).or_else(|| canvas(name).filter(|owner| owner.id != problem.to_string()))
}

/// `NAME_ID_assignsubmission_KIND`, for a folder. A file has `_FILE` after that.
fn moodle(name: &str) -> Option<Owner<'_>> {
    let (pupil, rest) = name.split_once("_assignsubmission_")?;
    let (name, id) = pupil.rsplit_once('_').filter(|it| is_number(it.1)).unwrap_or((pupil, ""));
    Some(Owner { name, id, file: rest.split_once('_').map_or("", |it| it.1).to_owned() })
}

/// `name_ID_ATTACHMENT_FILE`, or `name_ID_text.html` for typed text. `LATE` may follow the name.
/// With anonymous marking, the name is `anon` and the id has letters.
fn canvas(name: &str) -> Option<Owner<'_>> {
    let (name, rest) = name.strip_prefix("LATE_").unwrap_or(name).split_once('_')?;
    let (id, rest) = rest.strip_prefix("LATE_").unwrap_or(rest).split_once('_')?;
    let file = match rest.split_once('_') {
        Some((attachment, file)) if is_number(attachment) => file,
        _ => ["text.html", "link.html"].into_iter().find(|&typed| typed == rest)?,
    };
    // A file that is uploaded again gets a number, which its importers do not know of.
    let (stem, ending) = file.rsplit_once('.').unwrap_or((file, ""));
    let first = stem.rsplit_once('-').filter(|it| is_number(it.1) && it.1.len() <= 2);
    let file = first.map_or(file.to_owned(), |(stem, _)| format!("{stem}.{ending}"));
    let is_canvas = (is_number(id) || name == "anon") && !name.contains(char::is_uppercase);
    is_canvas.then_some(Owner { name, id, file })
}

/// GitHub Classroom clones each pupil's `TASK-LOGIN` into `TASK-submissions`.
pub(super) fn login<'a>(class: &str, repository: &'a str) -> Option<&'a str> {
    repository.strip_prefix(class.strip_suffix("submissions")?).filter(|login| !login.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_layout_gives_the_name_the_id_and_the_file() {
        for (exported, name, id, file) in [
            ("김 철수_12_assignsubmission_file_", "김 철수", "12", ""),
            ("Ann Lee_7_assignsubmission_onlinetext", "Ann Lee", "7", ""),
            ("Ann Lee_7_assignsubmission_file_my_main.py", "Ann Lee", "7", "my_main.py"),
            ("leeann_LATE_31_9004_my_main-1.py", "leeann", "31", "my_main.py"),
            ("leeann_31_text.html", "leeann", "31", "text.html"),
            ("LATE_anon_x7Qb2_9004_boj-13460.py", "anon", "x7Qb2", "boj-13460.py"),
        ] {
            let expected = Owner { name, id, file: file.to_owned() };
            assert_eq!(owner(exported, Problem::MarbleEscape2), Some(expected));
        }
        for plain in ["kim.py", "kim_2024_hw.py", "hw_13460_1_kim.py", "Kim_1_2_a.py"] {
            assert_eq!(owner(plain, Problem::MarbleEscape2), None);
        }
        assert_eq!(login("marbles-submissions", "marbles-ann-lee"), Some("ann-lee"));
        assert_eq!(login("entries", "ann"), None);
    }
}
