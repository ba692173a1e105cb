//! A backtest, a sweep and a comparison may write into one folder, where none may lose its page.

use std::path::{Path, PathBuf};

use pit_base::{Error, Result, atomic};

use crate::Page;

/// The pages that have a name of their own beside `report.html`.
#[derive(Clone, Copy, PartialEq, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum PageKind {
    Backtest,
    Sweep,
    Comparison,
}

impl PageKind {
    /// Reads the kind of a saved page from its title, which has named the kind since 0.1.0.
    fn of_file(path: &Path) -> Option<Self> {
        let page = path.is_file().then(|| fs_err::read_to_string(path).ok())??;
        let (title, _) = page.split_once("</title>")?;
        let mut kinds = [Self::Backtest, Self::Sweep, Self::Comparison].into_iter();
        kinds.find(|kind| title.ends_with(&format!(" · pit-harness {kind}")))
    }

    /// Its own file in `folder`, unless a user has given that name to something else.
    fn own_file(self, folder: &Path) -> Result<PathBuf> {
        let path = folder.join(format!("{self}.html"));
        if path.exists() && Self::of_file(&path) != Some(self) {
            return Err(Error::new(format!("the page of the {self} would replace this file"))
                .in_file(path)
                .hint("rename it, or name another folder with --out"));
        }
        Ok(path)
    }

    /// Where a page of this kind goes in `folder`. Nothing is written yet.
    pub fn place_in(self, folder: &Path) -> Result<PagePlace> {
        let report = folder.join(Page::FILE_NAME);
        let other = Self::of_file(&report).filter(|kind| *kind != self);
        // A sweep explains a backtest, so in either order `report.html` is the backtest's.
        if self == Self::Sweep && other.is_some() {
            return Ok(PagePlace { paths: vec![self.own_file(folder)?], displaced: None });
        }
        let displaced = other.map(|kind| kind.own_file(folder)).transpose()?;
        // A comparison needs a second name only once its page has been displaced.
        let own = self.own_file(folder).ok().filter(|it| self != Self::Comparison || it.exists());
        Ok(PagePlace { paths: [report].into_iter().chain(own).collect(), displaced })
    }
}

pub struct PagePlace {
    paths: Vec<PathBuf>,
    /// Where the page of another kind that is now `report.html` is kept.
    displaced: Option<PathBuf>,
}

impl PagePlace {
    pub fn save(&self, page: &Page) -> Result<()> {
        if let Some(kept) = &self.displaced {
            atomic::write(kept, fs_err::read(&self.paths[0])?)?;
        }
        self.paths.iter().try_for_each(|path| page.save(path))
    }
}
