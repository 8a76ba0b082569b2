//! Reads Rust sources, for build.rs and for tests/abi.

use std::error::Error;
use std::fs;
use std::path::Path;

/// The top-level items of a file, or of every Rust file under a folder.
pub fn items(path: &Path) -> Result<Vec<syn::Item>, Box<dyn Error>> {
    let mut found = Vec::new();
    if path.is_dir() {
        let mut entries = fs::read_dir(path)?.collect::<Result<Vec<_>, _>>()?;
        entries.sort_by_key(fs::DirEntry::file_name);
        for entry in entries {
            found.extend(items(&entry.path())?);
        }
    } else if path.extension().is_some_and(|extension| extension == "rs") {
        let in_file = |error: &dyn Error| format!("{}: {error}", path.display());
        let text = fs::read_to_string(path).map_err(|error| in_file(&error))?;
        found = syn::parse_file(&text).map_err(|error| in_file(&error))?.items;
    }
    Ok(found)
}
