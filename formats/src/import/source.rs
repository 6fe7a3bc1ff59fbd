//! The paths of outside files.

use std::fmt;

use super::ImportError;

/// An outside file, as a path from the imported file's folder. It has `/`, and `..` only at its start.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Source(String);

impl Source {
    /// Takes a path as any system writes it.
    pub fn new(path: &str) -> Self {
        let is_rooted = path.starts_with(['/', '\\']);
        let mut names = Vec::new();
        for name in path.split(['/', '\\']) {
            match name {
                "" | "." => {}
                ".." if names.last().is_some_and(|&last| last != "..") => drop(names.pop()),
                _ => names.push(name),
            }
        }
        Self(format!("{}{}", if is_rooted { "/" } else { "" }, names.join("/")))
    }

    /// The file that this one means by the path `written`.
    #[must_use]
    pub fn beside(&self, written: &str) -> Self {
        let is_whole = written.starts_with(['/', '\\']) || written.get(1..2) == Some(":");
        let folder = &self.0[..self.0.len() - self.name().len()];
        if is_whole { Self::new(written) } else { Self::new(&format!("{folder}{written}")) }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn name(&self) -> &str {
        self.0.rsplit('/').next().unwrap_or_default()
    }

    /// The name without its ending.
    pub fn stem(&self) -> &str {
        self.name().rsplit_once('.').map_or(self.name(), |(stem, _)| stem)
    }

    /// In lower case, without the dot.
    pub fn ending(&self) -> String {
        self.name().rsplit_once('.').map_or("", |(_, ending)| ending).to_lowercase()
    }

    pub fn error(&self, cause: impl ToString) -> ImportError {
        ImportError { file: self.clone(), cause: cause.to_string() }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
