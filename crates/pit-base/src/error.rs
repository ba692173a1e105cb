//! The one error type: where, what, and what to do about it.

use std::ffi::OsString;
use std::path::Path;
use std::{fmt, io};

use serde::{Deserialize, Serialize};

/// A result whose error is fit to show to a user.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Something that stops a command. It prints as `FILE, line N: CAUSE` and a `hint:` line.
///
/// ```
/// let error = pit_base::Error::new("no such arm").line(3).in_file("run.json").hint("use main");
/// assert_eq!(error.to_string(), "run.json, line 3: no such arm\n  hint: use main");
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Error(Box<ErrorParts>);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
struct ErrorParts {
    cause: String,
    /// Not a `PathBuf`, which serde refuses unless it is UTF-8.
    file: Option<OsString>,
    line: Option<u64>,
    hint: Option<String>,
    failed_check: bool,
}

impl Error {
    /// Bad input, which exits with 2.
    pub fn new(cause: impl Into<String>) -> Self {
        let cause = cause.into();
        Self(Box::new(ErrorParts {
            cause,
            file: None,
            line: None,
            hint: None,
            failed_check: false,
        }))
    }

    /// A check that ran and failed, which exits with 1.
    pub fn failed_check(cause: impl Into<String>) -> Self {
        Self::new(cause).into_failed_check()
    }

    /// For a file that was whole when a run wrote it, so that a fault in it is a change.
    #[must_use]
    pub fn into_failed_check(mut self) -> Self {
        self.0.failed_check = true;
        self
    }

    /// A write that failed, at a file or in a folder.
    pub fn cannot_write(path: impl AsRef<Path>, cause: &io::Error) -> Self {
        let error = Self::new(format!("cannot write: {cause}")).in_file(path);
        match cause.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
                error.hint("make room on that disk, or write to another")
            }
            _ => error,
        }
    }

    /// Names the file, unless code nearer the cause already has.
    #[must_use]
    pub fn in_file(mut self, file: impl AsRef<Path>) -> Self {
        self.0.file.get_or_insert_with(|| file.as_ref().into());
        self
    }

    /// Names another file in place of `file`, if it names that one.
    #[must_use]
    pub fn renaming(mut self, file: &Path, to: &Path) -> Self {
        self.0.file.iter_mut().filter(|it| Path::new(it) == file).for_each(|it| *it = to.into());
        self
    }

    /// Names the line, counted from 1.
    #[must_use]
    pub fn line(mut self, line: u64) -> Self {
        self.0.line = Some(line);
        self
    }

    /// For an error in a part of a file that leaves out so many earlier lines.
    #[must_use]
    pub fn lines_later(mut self, lines: u64) -> Self {
        self.0.line = self.0.line.map(|line| line + lines);
        self
    }

    /// Puts what the error is about, such as a key, in front of its cause.
    #[must_use]
    pub fn about(mut self, subject: impl fmt::Display) -> Self {
        self.0.cause = format!("{subject}: {}", self.0.cause);
        self
    }

    #[must_use]
    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.0.hint = Some(hint.into());
        self
    }

    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// Whether a check ran and failed, as against input that could not be checked.
    pub fn is_failed_check(&self) -> bool {
        self.0.failed_check
    }

    /// The exit code of a command that ends with this error.
    pub fn exit_code(&self) -> u8 {
        if self.0.failed_check { 1 } else { 2 }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.0.file.as_ref().map(Path::new), self.0.line) {
            (Some(file), Some(line)) => write!(f, "{}, line {line}: ", file.display())?,
            (Some(file), None) => write!(f, "{}: ", file.display())?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        f.write_str(&self.0.cause)?;
        self.0.hint.iter().try_for_each(|hint| write!(f, "\n  hint: {hint}"))
    }
}

impl std::error::Error for Error {}

/// Errors from `fs_err` name their path already, and those of our own writers hold one of ours.
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        error.downcast().unwrap_or_else(|error| Self::new(error.to_string()))
    }
}

/// A hint for an unknown name: the nearest known one if any is near, else the whole list.
///
/// ```
/// assert_eq!(pit_base::did_you_mean("clock", ["arms", "clocks"]), "did you mean `clocks`?");
/// assert_eq!(pit_base::did_you_mean("zzz", ["arms", "clocks"]), "use one of: arms, clocks");
/// ```
pub fn did_you_mean<'a>(unknown: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    match nearest(unknown, known.iter().copied()) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("use one of: {}", known.join(", ")),
    }
}

/// The known name that is most like an unknown one, if it is near enough to be a slip.
pub fn nearest<'a>(unknown: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const NEAR: f64 = 0.8;
    let unknown: String = unknown.chars().take(100).flat_map(char::to_lowercase).collect();
    let likeness = |name: &'a str| (strsim::jaro_winkler(&unknown, &name.to_lowercase()), name);
    let (likeness, name) = known.into_iter().map(likeness).max_by(|a, b| a.0.total_cmp(&b.0))?;
    (likeness >= NEAR).then_some(name)
}
