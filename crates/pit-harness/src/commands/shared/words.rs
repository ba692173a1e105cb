//! Single words of a command line, as they are read and as they are suggested.

pub(crate) fn role_and_name(value: &str) -> Result<(String, String), &'static str> {
    let (role, name) = value.split_once('=').ok_or("write it as ROLE=NAME")?;
    Ok((role.trim().to_owned(), name.trim().to_owned()))
}

/// A word as a shell must be given it, for a command that the user can paste.
pub(crate) fn for_shell(word: &str) -> String {
    shlex::try_quote(word).unwrap_or_default().into_owned()
}
