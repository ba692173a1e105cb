//! Data that the page's script unpacks only when it is shown: JSON, deflated, in base64.

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{Markup, PreEscaped, Render, html};
use serde::Serialize;

/// The sessions, or the closes, in one block. The script is told this too.
pub(super) const DAYS_A_BLOCK: usize = 20;
/// A higher level takes several times as long on lists of numbers, and gains little.
const LEVEL: u8 = 3;

pub(super) struct Packed(String);

impl Packed {
    /// `miniz_oxide` gives the same bytes on every processor, which zlib's faster forks do not.
    pub(super) fn new(data: &impl Serialize) -> Self {
        let json = serde_json::to_vec(data).expect("a page's data has only string keys");
        let deflated = miniz_oxide::deflate::compress_to_vec_zlib(&json, LEVEL);
        Self(BASE64_STANDARD.encode(deflated))
    }

    pub(super) fn size(&self) -> usize {
        self.0.len()
    }
}

impl Render for Packed {
    /// Base64 has no `<`, so no text can close the element.
    fn render(&self) -> Markup {
        html! { script type="text/plain" { (PreEscaped(&self.0)) } }
    }
}
