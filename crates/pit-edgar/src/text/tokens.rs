//! HTML as its tags and the text between them.
//!
//! Only the few attributes that bear on the text are kept. A tokenizer that keeps them all compares
//! each with those before it, which takes minutes for a tag that has very many.

use html5gum::{DefaultEmitter, Emitter, ForwardingEmitter, State, Tokenizer};

const KEPT_ATTRIBUTES: [&str; 5] = ["colspan", "face", "name", "rowspan", "style"];

/// A start tag, with its names in lower case.
pub(super) struct Tag<'a> {
    pub(super) name: &'a str,
    pub(super) is_self_closing: bool,
    attributes: &'a [(&'static str, String)],
}

impl Tag<'_> {
    pub(super) fn attribute(&self, name: &str) -> Option<&str> {
        debug_assert!(KEPT_ATTRIBUTES.contains(&name));
        self.attributes.iter().find(|(own, _)| *own == name).map(|(_, value)| &**value)
    }
}

pub(super) trait Visitor {
    fn start(&mut self, tag: &Tag);
    fn end(&mut self, name: &str);
    /// Text with its character references resolved. One run of it may come in several pieces.
    fn characters(&mut self, text: &str);
}

pub(super) fn visit(html: &str, visitor: &mut impl Visitor) {
    let (ignored, text, tag, raw_element) = Default::default();
    Tokenizer::new_with_emitter(html, Tokens { visitor, ignored, text, tag, raw_element })
        .for_each(drop);
}

struct Tokens<'a, V> {
    visitor: &'a mut V,
    /// It takes comments, doctypes and the like.
    ignored: DefaultEmitter,
    /// The tokenizer works on bytes, and may give a character in two parts.
    text: Vec<u8>,
    tag: OpenTag,
    /// The last `script` or `style`, within which no tag counts but its end.
    raw_element: Vec<u8>,
}

/// The tag that is being read.
#[derive(Default)]
struct OpenTag {
    name: Vec<u8>,
    is_end: bool,
    is_self_closing: bool,
    attributes: Vec<(&'static str, String)>,
    attribute_name: Vec<u8>,
    attribute_value: Vec<u8>,
}

impl OpenTag {
    fn begin(&mut self, is_end: bool) {
        self.end_attribute();
        self.attributes.clear();
        self.name.clear();
        (self.is_end, self.is_self_closing) = (is_end, false);
    }

    /// Of two attributes with one name, the first counts.
    fn end_attribute(&mut self) {
        let kept = KEPT_ATTRIBUTES.into_iter().find(|name| name.as_bytes() == self.attribute_name);
        if let Some(name) = kept.filter(|name| self.attributes.iter().all(|it| it.0 != *name)) {
            self.attributes.push((name, whole_characters(&self.attribute_value).to_owned()));
        }
        self.attribute_name.clear();
        self.attribute_value.clear();
    }
}

fn whole_characters(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).expect("names and values begin and end at ASCII marks")
}

impl<V: Visitor> ForwardingEmitter for Tokens<'_, V> {
    type Token = html5gum::Token;

    fn inner(&mut self) -> &mut impl Emitter<Token = Self::Token> {
        &mut self.ignored
    }

    fn should_emit_errors(&mut self) -> bool {
        false
    }

    fn emit_string(&mut self, bytes: &[u8]) {
        self.text.extend_from_slice(bytes);
        if let Ok(text) = str::from_utf8(&self.text) {
            if !matches!(text, "" | "\0") {
                self.visitor.characters(text);
            }
            self.text.clear();
        }
    }

    fn init_start_tag(&mut self) {
        self.tag.begin(false);
    }

    fn init_end_tag(&mut self) {
        self.tag.begin(true);
    }

    fn push_tag_name(&mut self, bytes: &[u8]) {
        self.tag.name.extend_from_slice(bytes);
    }

    fn init_attribute(&mut self) {
        self.tag.end_attribute();
    }

    fn init_attribute_value(&mut self) {}

    fn push_attribute_name(&mut self, bytes: &[u8]) {
        self.tag.attribute_name.extend_from_slice(bytes);
    }

    fn push_attribute_value(&mut self, bytes: &[u8]) {
        self.tag.attribute_value.extend_from_slice(bytes);
    }

    fn set_self_closing(&mut self) {
        self.tag.is_self_closing = true;
    }

    fn emit_current_tag(&mut self) -> Option<State> {
        self.tag.end_attribute();
        let OpenTag { ref name, is_end, is_self_closing, ref attributes, .. } = self.tag;
        let name = whole_characters(name);
        if is_end {
            self.visitor.end(name);
            return None;
        }
        self.visitor.start(&Tag { name, is_self_closing, attributes });
        (matches!(name, "script" | "style") && !is_self_closing).then(|| {
            self.raw_element = name.into();
            State::RawText
        })
    }

    fn current_is_appropriate_end_tag_token(&mut self) -> bool {
        self.tag.is_end && self.tag.name == self.raw_element
    }
}
