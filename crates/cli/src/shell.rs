//! Quotes the words of a command that the user is to type.

use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shell {
    /// sh, bash, zsh or fish.
    Posix,
    /// The Command Prompt of Windows.
    Cmd,
    Pwsh,
}

impl Shell {
    /// The one that `SHELL` names, as it does in Git Bash too. Else that of the system.
    pub(crate) fn of_user() -> Shell {
        let program = std::env::var_os("SHELL").unwrap_or_default();
        let usual = if cfg!(windows) { Shell::Cmd } else { Shell::Posix };
        Shell::of_program(Path::new(&program)).unwrap_or(usual)
    }

    fn of_program(program: &Path) -> Option<Shell> {
        match program.file_stem()?.to_str()?.to_ascii_lowercase().as_str() {
            "sh" | "bash" | "zsh" | "fish" => Some(Shell::Posix),
            "cmd" => Some(Shell::Cmd),
            "pwsh" | "powershell" => Some(Shell::Pwsh),
            _ => None,
        }
    }

    /// The text that gives a program `word` as one argument.
    pub(crate) fn quote(self, word: &str) -> String {
        let is_plain =
            |character: char| character.is_alphanumeric() || r"_-./\:".contains(character);
        match self {
            Shell::Posix => shlex::try_quote(word).expect("arguments hold no NUL").into_owned(),
            _ if !word.is_empty() && word.chars().all(is_plain) => word.to_owned(),
            Shell::Cmd => quote_for_cmd(word),
            Shell::Pwsh => quote_for_powershell(word),
        }
    }
}

/// The program itself splits its command line, and there backslashes before a quote count in pairs.
/// The shell expands `%NAME%` even within quotes, so each `%` stands escaped outside of them.
fn quote_for_cmd(word: &str) -> String {
    let (mut quoted, mut backslashes) = (String::from('"'), 0);
    for character in word.chars() {
        if matches!(character, '"' | '%') {
            quoted += &r"\".repeat(backslashes);
        }
        match character {
            '"' => quoted += r#""""#,
            '%' => quoted += r#""^%""#,
            _ => quoted.push(character),
        }
        backslashes = if character == '\\' { backslashes + 1 } else { 0 };
    }
    quoted + &r"\".repeat(backslashes) + "\""
}

/// PowerShell takes typographic single quotes for plain ones. Doubling makes any of them text.
fn quote_for_powershell(word: &str) -> String {
    let times = |character| if matches!(character, '\'' | '‘'..='‛') { 2 } else { 1 };
    let doubled =
        word.chars().flat_map(|character| std::iter::repeat_n(character, times(character)));
    format!("'{}'", String::from_iter(doubled))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_shell_gets_its_own_quotes() {
        for (word, posix, cmd, powershell) in [
            ("test", "test", "test", "test"),
            ("", "''", r#""""#, "''"),
            (r"C:\숙제", r#""C:\\숙제""#, r"C:\숙제", r"C:\숙제"),
            ("a b&$c", "'a b&$c'", r#""a b&$c""#, "'a b&$c'"),
            ("it's", r#""it's""#, r#""it's""#, "'it''s'"),
            ("it’s", "'it’s'", r#""it’s""#, "'it’’s'"),
            (r"a b\", r#""a b\\""#, r#""a b\\""#, r"'a b\'"),
            ("%A% b", "'%A% b'", r#"""^%"A"^%" b""#, "'%A% b'"),
            (r#"py "a b""#, r#"'py "a b"'"#, r#""py ""a b""""#, r#"'py "a b"'"#),
        ] {
            let quoted = [Shell::Posix, Shell::Cmd, Shell::Pwsh].map(|shell| shell.quote(word));
            assert_eq!(quoted, [posix, cmd, powershell]);
        }
    }

    #[test]
    fn a_shell_is_known_by_its_program() {
        let known = ["/bin/zsh", "CMD.EXE", "powershell.exe", "python.exe"]
            .map(|name| Shell::of_program(Path::new(name)));
        assert_eq!(known, [Some(Shell::Posix), Some(Shell::Cmd), Some(Shell::Pwsh), None]);
    }
}
