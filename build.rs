//! Generates the headers and the predefined ids into `OUT_DIR`, and names the shared library.

mod codegen;

use codegen::predefined::Table;
use codegen::{Result, headers};
use std::path::{Path, PathBuf};
use std::{env, fs};

const LIBRARY: &str = "libh5slab.so";
const SONAME: &str = "libh5slab.so.0";

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rerun-if-changed=hosted/src/calls.rs");
    println!("cargo::rerun-if-changed=cbindgen.toml");
    let out = PathBuf::from(env::var("OUT_DIR")?);

    let table = fs::read_to_string("src/standalone/predefined.txt")?;
    let table = Table::parse(&table)?;
    for section in &table.sections {
        fs::write(out.join(format!("{}.rs", section.kind)), section.rust())?;
    }
    fs::write(out.join("predefined_count.rs"), table.rust_count())?;

    fs::create_dir_all(out.join("include/h5slab"))?;
    fs::write(out.join("include/h5slab/hdf5.h"), headers::hdf5(&table)?)?;
    for part in headers::PARTS {
        fs::write(out.join("include/h5slab").join(part), headers::PART)?;
    }
    for (name, text) in headers::extensions()? {
        fs::write(out.join("include").join(name), text)?;
    }

    if env::var("CARGO_CFG_TARGET_VENDOR")? != "apple" {
        name_shared_library(&out)?;
    }
    Ok(())
}

/// The loader looks for the SONAME, so a link of that name goes beside the library.
fn name_shared_library(out: &Path) -> Result<()> {
    // Not the cdylib-only form, which leaks into the libraries that depend on this package.
    println!("cargo::rustc-link-arg=-Wl,-soname,{SONAME}");
    // `out` is PROFILE/build/PACKAGE/out.
    let profile = out.ancestors().nth(3).ok_or("OUT_DIR is not inside a profile's folder")?;
    match std::os::unix::fs::symlink(LIBRARY, profile.join(SONAME)) {
        Err(error) if error.kind() != std::io::ErrorKind::AlreadyExists => Err(error.into()),
        _ => Ok(()),
    }
}
