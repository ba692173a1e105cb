//! Finds the program of `--agent-cmd`, and which files are its source.

use std::collections::BTreeMap;
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use memchr::memmem;
use pit_base::{Error, Result};
use rustix::fs::Access;
use serde_json::json;

use crate::access::{Hidden, Language, source_files};
use crate::fingerprint::{add_named, base_name};
use crate::launch::Program;
use crate::{Interpreter, SourceCopy, python};

const EXTENSIONS: &[&str] = &[
    "R", "cjs", "class", "jar", "jl", "js", "lua", "mjs", "node", "php", "pl", "pm", "py", "r",
    "rb", "sh", "so", "ts", "wasm",
];

const ANY_LANGUAGE: Language = Language {
    is_source: |path| {
        path.ends_with("package.json")
            || path.extension().and_then(OsStr::to_str).is_some_and(|e| EXTENSIONS.contains(&e))
    },
    may_enter: |name| {
        !name.starts_with('.')
            && !["node_modules", "__pycache__", SourceCopy::FOLDER].contains(&name)
    },
};

pub(crate) fn program(
    program: &str,
    arguments: &[String],
    hidden: &Hidden,
    working_folder: &Path,
    search_path: Vec<PathBuf>,
    runtime: &Path,
) -> Result<Program> {
    let mut found = Program {
        name: String::new(),
        executable: find(program, working_folder)?,
        arguments: Vec::new(),
        language: ANY_LANGUAGE,
        libraries: Vec::new(),
        source_folders: vec![working_folder.to_owned()],
        python_path: Vec::new(),
        python_user_base: None,
        sources: BTreeMap::new(),
        pickle: None,
        python_load: None,
    };
    let program_name = base_name(&found.executable);
    let resolved = fs_err::canonicalize(&found.executable)?;
    let is_python = is_python(&found.executable);
    if is_python {
        let mut interpreter = Interpreter { executable: found.executable, search_path };
        // The process starts in its scratch folder, where `-m` would not find the module.
        interpreter.search_path.push(working_folder.to_owned());
        let module =
            arguments.iter().take_while(|word| word.starts_with('-')).position(|word| word == "-m");
        let module = module.and_then(|flag| arguments.get(flag + 1));
        let load = module.map_or(json!({}), |module| json!({"module": module}));
        let located = python::locate(&interpreter, &load, runtime)?;
        found.executable = located.executable;
        found.libraries = located.libraries;
        found.source_folders.extend(located.source_folders);
        found.python_path = located.search_path;
        found.python_user_base = located.user_base;
        found.sources = located.sources;
    } else {
        found.libraries = installation(&resolved, working_folder);
    }

    let mut shown = vec![program_name.clone()];
    for word in arguments {
        let (flag, value) = match word.split_once('=') {
            Some((flag, _)) if flag.starts_with('-') => word.split_at(flag.len() + 1),
            _ => ("", word.as_str()),
        };
        let Some(file) =
            working_folder.join(value).canonicalize().ok().filter(|path| path.is_file())
        else {
            let is_path = value.starts_with('/') && Path::new(value).exists();
            shown.push(if is_path {
                flag.to_owned() + &base_name(value.as_ref())
            } else {
                word.clone()
            });
            found.arguments.push(word.into());
            continue;
        };
        if hidden.covers(&file) {
            return Err(Error::new("the agent's command names the run's own data or output")
                .in_file(value)
                .hint("an agent reads rows through the tools alone"));
        }
        if (ANY_LANGUAGE.is_source)(&file) {
            found.source_folders.extend(file.parent().map(Path::to_owned));
        }
        shown.push(flag.to_owned() + &base_name(&file));
        found.arguments.push(OsString::from_iter([OsStr::new(flag), file.as_os_str()]));
        add_named(&mut found.sources, base_name(&file).as_ref(), file);
    }
    found.name = shown.join(" ");

    // An interpreter differs from machine to machine, but a compiled agent is its own source.
    let runs_script =
        is_python || found.sources.values().any(|file| (ANY_LANGUAGE.is_source)(file));
    let is_system = resolved.starts_with("/usr/bin") || resolved.starts_with("/bin");
    let is_beside = !is_python && resolved.starts_with(working_folder);
    if !is_system && (is_beside || !runs_script) {
        add_named(&mut found.sources, program_name.as_ref(), resolved);
    }

    let packages = found.source_folders.iter().flat_map(|folder| folder.ancestors());
    found.libraries.extend(packages.map(|folder| folder.join("node_modules")));
    add_mentioned(&mut found.sources, &found.source_folders, hidden)?;
    Ok(found)
}

/// Whether a program is a Python interpreter. One that is gets run outside the guard, to ask where
/// its packages lie.
pub(crate) fn is_python(program: &Path) -> bool {
    base_name(program).trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') == "python"
}

fn find(program: &str, working_folder: &Path) -> Result<PathBuf> {
    let folders = match program.contains('/') {
        true => vec![working_folder.to_owned()],
        false => env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect(),
    };
    let runs = |path: &PathBuf| path.is_file() && rustix::fs::access(path, Access::EXEC_OK).is_ok();
    let found = folders.iter().map(|folder| folder.join(program)).find(runs).ok_or_else(|| {
        Error::new(format!("the agent's program `{program}` is not found, or is not executable"))
            .hint("write ./NAME for a program in this folder, or put its interpreter first")
    })?;
    Ok(std::path::absolute(found)?)
}

/// A program, with the rest of its installation if it lies in a `bin`, as nvm's Node or a JDK does.
fn installation(program: &Path, working_folder: &Path) -> Vec<PathBuf> {
    let prefix = program.parent().filter(|folder| folder.ends_with("bin")).and_then(Path::parent);
    let prefix = prefix.filter(|prefix| !working_folder.starts_with(prefix));
    let parts = ["bin", "conf", "lib", "lib64", "libexec"];
    let parts = prefix.into_iter().flat_map(|prefix| parts.map(|part| prefix.join(part)));
    parts.chain([program.to_owned()]).collect()
}

/// Adds each source file whose stem appears as a word in a file that is already in `sources`. This
/// finds imports in any language, since all of them name the file.
fn add_mentioned(
    sources: &mut BTreeMap<String, PathBuf>,
    folders: &[PathBuf],
    hidden: &Hidden,
) -> Result<()> {
    let mut others = BTreeMap::new();
    for folder in folders {
        for file in source_files(folder, ANY_LANGUAGE, hidden)? {
            let name = file.strip_prefix(folder).unwrap_or(&file).to_owned();
            others.insert(fs_err::canonicalize(file)?, name);
        }
    }
    let mut unread: Vec<PathBuf> = sources.values().cloned().collect();
    others.retain(|file, _| !unread.contains(file));
    while let Some(file) = unread.pop() {
        // A data file may hold any word, and a compiled program imports no source.
        if !(ANY_LANGUAGE.is_source)(&file) && file.extension().is_some() {
            continue;
        }
        let text = fs_err::read(&file)?;
        if text.starts_with(b"\x7fELF") {
            continue;
        }
        for (other, name) in others.extract_if(.., |other, _| mentions(&text, other)) {
            add_named(sources, &name, other.clone());
            unread.push(other);
        }
    }
    Ok(())
}

fn mentions(text: &[u8], file: &Path) -> bool {
    let stands_for_folder = file.file_stem().is_some_and(|s| s == "index" || s == "__init__");
    let named = if stands_for_folder { file.parent().unwrap_or(file) } else { file };
    let word = named.file_stem().unwrap_or_default().as_encoded_bytes();
    let is_letter =
        |at: usize| text.get(at).is_some_and(|b| b.is_ascii_alphanumeric() || *b == b'_');
    memmem::find_iter(text, word)
        .any(|at| !is_letter(at.wrapping_sub(1)) && !is_letter(at + word.len()))
}
