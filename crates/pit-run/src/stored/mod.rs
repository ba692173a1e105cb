//! The trajectory and the receipt as files have them, in one module for each version.
//!
//! The structs are apart from the live ones, so that a new live field moves no stored byte. The
//! enums of codes, such as `Fate` and `Warning`, are shared: they may gain a code, but never respell one.
//! `docs/formats.md` describes every key, and `docs/design.md` has the rules for changing one.

/// Declares stored types. Each key is a copy of the live field of its name, unless `=` gives it.
macro_rules! stored {
    ($(
        $(#[$about:meta])*
        $name:ident from |$live:ident: $source:ty| {
            $($(#[$how:meta])* $key:ident: $type:ty $(= $value:expr)?,)*
        }
    )*) => {$(
        #[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
        $(#[$about])*
        pub struct $name { $($(#[$how])* pub $key: $type,)* }

        impl From<&$source> for $name {
            fn from($live: &$source) -> Self {
                Self { $($key: stored!(@or $($value,)? Clone::clone(&$live.$key)),)* }
            }
        }
    )*};
    (@or $first:expr $(, $second:expr)?) => { $first };
}

pub(crate) mod v1;
pub mod v2;
