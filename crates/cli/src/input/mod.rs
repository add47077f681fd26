//! Reads the levels and the moves that a command is given.

mod error;
mod flags;
mod join;
mod pick;

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use error::InputError;
pub(crate) use flags::{AfterArgs, EncodingArgs, InputArgs};

use super::{Failure, output};
use pick::{Picker, Wanted};
use tiltwise_core::format::{
    self, Chunk, Comments, MAX_LEVEL_BYTES, Purpose, ReadError, ReadOptions, ReadStop, printable,
};
use tiltwise_core::level::{Level, Move};
use tiltwise_core::runtime::Allowance;
use tiltwise_workbench::BUILT_IN_PACK;

/// How a command reads its files.
pub(crate) struct Input {
    pub(crate) options: ReadOptions,
    /// What `--level` says.
    pub(crate) wanted: Option<Wanted>,
}

/// One level of the input, cut out but not yet parsed.
pub(crate) struct RawEntry {
    file: Arc<str>,
    number: usize,
    /// Or why there is none.
    chunk: Result<Chunk, String>,
    pub(crate) options: ReadOptions,
    /// It replaces a title that is repeated.
    new_title: Option<String>,
}

/// What `--level` leaves of the pack that a game or the page opens.
#[derive(Default)]
pub(crate) struct Choice {
    /// If it is a list: the numbers of its levels, from 1 and in order. The others are left out.
    pub(crate) numbers: Option<Vec<usize>>,
    /// The index of the level to start at.
    pub(crate) first: usize,
}

impl Choice {
    pub(crate) fn keep<T>(&self, levels: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
        let is_kept =
            |number| self.numbers.as_ref().is_none_or(|it| it.binary_search(&number).is_ok());
        levels.zip(1..).filter_map(move |(level, number)| is_kept(number).then_some(level))
    }
}

pub(crate) struct Entry {
    /// The title, or else the file's name and the level's number in it.
    pub(crate) name: String,
    pub(crate) level: Result<Level, InputError>,
}

/// A file's name for messages, and its bytes.
pub(crate) type WholeFile = (Arc<str>, Vec<u8>);

pub(crate) type Entries = Box<dyn Iterator<Item = RawEntry> + Send>;

impl Input {
    /// The levels of the files, in order. No file, or `-`, is standard input.
    pub(crate) fn entries(&self, files: &[PathBuf]) -> Entries {
        let files = if files.is_empty() { vec![PathBuf::from("-")] } else { files.to_vec() };
        let options = self.options;
        let inputs = files.into_iter().map(move |path| split(&path, options));
        match self.wanted.clone() {
            None => Box::new(inputs.flatten()),
            Some(wanted) => Box::new(Picker::new(inputs, wanted)),
        }
    }

    /// Like [`Input::entries`], for a command that makes one pack of its files. If there are several,
    /// no title is repeated.
    pub(crate) fn joined(&self, files: &[PathBuf]) -> Entries {
        let entries = self.entries(files);
        if files.len() > 1 { Box::new(join::without_repeated_titles(entries)) } else { entries }
    }

    /// The name and level that a command for one level works on. Prints the level's warnings.
    pub(crate) fn one(&self, file: Option<&Path>) -> Result<(String, Level), Failure> {
        let (name, level) = self.only(file)?;
        output::warnings(&name, &level.warnings());
        Ok((name, level))
    }

    /// Like [`Input::one`], for a level that may lack its pieces: it adds none, and warns only of
    /// how the level was read.
    pub(crate) fn template(mut self, file: Option<&Path>) -> Result<(String, Level), Failure> {
        self.options.purpose = Purpose::Template;
        let (name, level) = self.only(file)?;
        let mut draft = level.draft().clone();
        output::warnings(&name, &std::mem::take(&mut draft.doubts).0);
        Ok((name, draft.finish().expect("it is the same level")))
    }

    fn only(&self, file: Option<&Path>) -> Result<(String, Level), Failure> {
        let mut entries = self.entries(&Vec::from_iter(file.map(Path::to_owned)));
        let first = entries.next().expect("every input gives an entry");
        let file = first.file.clone();
        let Entry { name, level } = first.parse();
        let level = level?;
        match entries.next() {
            None => Ok((name, level)),
            Some(miss) if miss.chunk.is_err() => {
                miss.parse().level.map(|it| (name, it)).map_err(Into::into)
            }
            Some(_) => Err(Failure::usage(format_args!(
                "{file} holds more than one level: pick one with `--level N` or `--level TITLE`"
            ))),
        }
    }

    /// Parses levels that are all to be kept, within the memory budget for one level.
    pub(crate) fn all(
        &self,
        entries: impl Iterator<Item = RawEntry>,
    ) -> Result<Vec<(String, Level)>, Failure> {
        let (mut levels, mut room) = (Vec::new(), self.options.memory);
        for mut raw in entries {
            raw.options.memory = room;
            let Entry { name, level } = raw.parse();
            let level = level?;
            output::warnings(&name, &level.draft().doubts.0);
            room = room.map(|room| Allowance::Bytes(room.bytes().saturating_sub(level.bytes())));
            levels.push((name, level));
        }
        Ok(levels)
    }

    /// Like [`Input::joined`], for files that are in memory.
    fn joined_whole<'a>(&self, files: &'a [WholeFile]) -> Box<dyn Iterator<Item = RawEntry> + 'a> {
        let options = self.options;
        let each =
            files.iter().flat_map(move |(name, bytes)| cut(name.clone(), &bytes[..], options));
        let entries = each.zip(1..).map(|(entry, number)| RawEntry { number, ..entry });
        match files.len() {
            1 => Box::new(entries),
            _ => Box::new(join::without_repeated_titles(entries)),
        }
    }

    /// `--level` counts through all the files.
    pub(crate) fn choice(&self, files: &[WholeFile]) -> Result<Choice, Failure> {
        let Some(wanted) = self.wanted.clone() else { return Ok(Choice::default()) };
        let (mut picker, mut numbers) =
            (Picker::new(std::iter::once(self.joined_whole(files)), wanted), Vec::new());
        for entry in picker.by_ref() {
            numbers.push(entry.number);
            if entry.chunk.is_err() {
                entry.parse().level?;
            }
        }
        Ok(match picker.was_list {
            true => Choice { numbers: Some(numbers), first: 0 },
            false => Choice { numbers: None, first: numbers[0] - 1 },
        })
    }

    /// The chosen levels of these files.
    pub(crate) fn pack(&self, files: &[WholeFile], choice: &Choice) -> Result<Vec<Level>, Failure> {
        Ok(self.all(choice.keep(self.joined_whole(files)))?.into_iter().map(|it| it.1).collect())
    }

    /// The files that `play` and `serve` start with. Without a file, the built-in pack.
    pub(crate) fn whole_files(&self, files: &[PathBuf]) -> Result<Vec<WholeFile>, InputError> {
        if files.is_empty() {
            return Ok(vec![("the built-in pack".into(), BUILT_IN_PACK.into())]);
        }
        files.iter().map(|path| Ok((file_name(path), self.bytes(path)?))).collect()
    }

    fn bytes(&self, path: &Path) -> Result<Vec<u8>, InputError> {
        let fail = |cause| InputError::whole_file(&file_name(path), cause);
        format::read_whole(open(path).map_err(fail)?, self.options).map_err(|stop| match stop {
            ReadStop::LongLevel => fail(format!(
                "the file passes this command's file size limit of {} MiB",
                MAX_LEVEL_BYTES >> 20
            )),
            ReadStop::Memory => InputError::new(&file_name(path), ReadError::over_budget()),
            other => fail(other.to_string()),
        })
    }

    /// As [`Input::moves`], for the levels in `files`, which may need standard input themselves.
    pub(crate) fn moves_for(
        &self,
        files: &[PathBuf],
        argument: &str,
    ) -> Result<Vec<Move>, Failure> {
        if argument == "@-" && (files.is_empty() || files.iter().any(|file| is_stdin(file))) {
            let cause = "the level and the moves cannot both come from standard input";
            return Err(Failure::usage(cause));
        }
        Ok(self.moves(argument)?)
    }

    /// Reads a `MOVES` argument: the moves themselves, or `@PATH` for a file that holds them.
    pub(crate) fn moves(&self, argument: &str) -> Result<Vec<Move>, InputError> {
        let Some(path) = argument.strip_prefix('@').map(Path::new) else {
            let typed = ReadOptions { encoding: None, ..self.options };
            return format::read_moves(argument.as_bytes(), typed)
                .map_err(|error| InputError::new("moves", error));
        };
        let input = open(path).map_err(|cause| InputError::whole_file(&file_name(path), cause))?;
        format::read_moves(input, self.options)
            .map_err(|error| InputError::new(&file_name(path), error))
    }
}

fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// What messages call a file, or standard input.
pub(crate) fn file_name(path: &Path) -> Arc<str> {
    if is_stdin(path) { "stdin".into() } else { printable(&path.to_string_lossy()).into() }
}

/// Opens a file, or standard input for `-`. The error is the cause alone.
pub(crate) fn open(path: &Path) -> Result<Box<dyn Read + Send>, String> {
    if is_stdin(path) {
        if io::stdin().is_terminal() && io::stderr().is_terminal() {
            let keys = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
            eprintln!("Paste the input, then press {keys} on an empty line.");
        }
        Ok(Box::new(io::stdin()))
    } else if path.is_dir() {
        Err("this is a folder, not a file".to_owned())
    } else {
        Ok(Box::new(File::open(path).map_err(|error| format!("cannot read: {error}"))?))
    }
}

fn cut(file: Arc<str>, input: impl Read, options: ReadOptions) -> impl Iterator<Item = RawEntry> {
    let entry = move |(chunk, number)| RawEntry::new(file.clone(), number, Ok(chunk), options);
    format::split(input, options, 0).zip(1..).map(entry)
}

fn split(path: &Path, options: ReadOptions) -> Entries {
    let file = file_name(path);
    match open(path) {
        Ok(input) => Box::new(cut(file, input, options)),
        Err(cause) => Box::new(std::iter::once(RawEntry::new(file, 1, Err(cause), options))),
    }
}

impl RawEntry {
    fn new(
        file: Arc<str>,
        number: usize,
        chunk: Result<Chunk, String>,
        options: ReadOptions,
    ) -> Self {
        RawEntry { file, number, chunk, options, new_title: None }
    }

    /// The memory that it holds.
    pub(crate) fn bytes(&self) -> usize {
        self.chunk.as_ref().map_or_else(String::len, Chunk::bytes)
    }

    /// Whether its level is sure to be no more than a few times as large as it is.
    pub(crate) fn is_true_to_size(&self) -> bool {
        self.chunk.as_ref().map_or(true, Chunk::is_true_to_size)
    }

    pub(crate) fn comments(&self) -> Comments {
        self.chunk.as_ref().map(Chunk::comments).unwrap_or_default()
    }

    /// See [`ReadOptions::keeps_lone_comments`].
    pub(crate) fn is_only_comments(&self) -> bool {
        self.chunk.as_ref().is_ok_and(Chunk::is_only_comments)
    }

    pub(crate) fn parse(self) -> Entry {
        let RawEntry { file, number, chunk, options, new_title } = self;
        let (title, level) = match chunk {
            Err(cause) => (None, Err(InputError::whole_file(&file, cause))),
            Ok(chunk) => {
                let (title, level) = chunk.parse_with_title(options);
                (title, level.map_err(|error| InputError::new(&file, error)))
            }
        };
        let level = level.map(|level| match &new_title {
            None => level,
            Some(title) => level.with_title(title.clone()),
        });
        Entry { name: new_title.or(title).unwrap_or_else(|| format!("{file}#{number}")), level }
    }
}
