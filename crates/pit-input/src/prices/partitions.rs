//! One table that is spread over folders, such as `symbol=SPY/year=2024/` or `2024/03/`.

use std::path::{Path, PathBuf};

use pit_base::Result;

/// Links can make folders endless.
const DEEPEST: usize = 6;

/// The partitions within `folder`, at any depth, in order of name.
pub(super) fn within(folder: &Path) -> Result<Vec<PathBuf>> {
    let (mut all, mut level) = (Vec::new(), vec![folder.to_owned()]);
    for _ in 0..DEEPEST {
        for parent in std::mem::take(&mut level) {
            for entry in fs_err::read_dir(parent)? {
                level.extend(Some(entry?.path()).filter(|it| is_partition(it) && it.is_dir()));
            }
        }
        all.extend(level.iter().cloned());
    }
    all.sort();
    Ok(all)
}

/// Each `key=value` in a partition's path.
pub(super) fn keys(path: &Path) -> Vec<(String, String)> {
    let pair = |name: &str| name.split_once('=').map(|(key, it)| (key.to_owned(), unescape(it)));
    path.iter().filter_map(|name| pair(name.to_str()?)).collect()
}

fn is_partition(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.contains('=') || name.bytes().all(|byte| byte.is_ascii_digit())
}

/// Writers put `BRK/B` in a folder's name as `BRK%2FB`.
fn unescape(value: &str) -> String {
    let mut pieces = value.split('%');
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |text, piece| {
        match piece.get(..2).and_then(|hex| u8::from_str_radix(hex, 16).ok()) {
            Some(byte @ ..0x80) => format!("{text}{}{}", char::from(byte), &piece[2..]),
            _ => format!("{text}%{piece}"),
        }
    })
}
