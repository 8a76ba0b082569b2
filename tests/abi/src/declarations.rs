//! ctest2: the sizes, signs, fields, values and signatures in Rust are those in a header.

use crate::Result;
use crate::exports::UNDECLARED;
use crate::setup::{Provider, run};
use std::fs;
use std::path::Path;
use std::process::Command;

/// What the generated test takes from `libc`, so that a bare `rustc` can build it.
const ROOT: &str = r#"
#![allow(warnings)]
extern crate self as libc;
pub use core::ffi::*;
pub type ssize_t = isize;
pub enum FILE {}
include!("declarations.rs");
include!("checks.rs");
"#;

/// Right text, wrong text, and a name that the complaint must hold.
const FAULTS: [(&str, &str, &str); 6] = [
    ("H5S_BLOCK : hid_t = 1", "H5S_BLOCK : hid_t = 2", "bad H5S_BLOCK value"),
    ("H5E_direction_t = c_uint", "H5E_direction_t = c_int", "bad H5E_direction_t signed"),
    (
        "pub maj_num : hid_t , pub min_num",
        "pub min_num : hid_t , pub maj_num",
        "bad field offset maj_num",
    ),
    ("fn H5Tclose (_ : hid_t)", "fn H5Tclose (_ : c_int)", "__test_fn_H5Tclose"),
    ("fn (n : c_uint , err_desc", "fn (n : c_int , err_desc", "__test_fn_H5Ewalk2"),
    ("H5T_NATIVE_INT_g: hid_t", "H5T_NATIVE_INT_g: c_int", "__test_static_H5T_NATIVE_INT_g"),
];

/// Compares `declarations` with the headers of `provider`, in a program linked with `ours`.
pub fn check(declarations: &str, provider: &Provider, ours: &Provider, work: &Path) -> Result<()> {
    fs::write(work.join("declarations.rs"), declarations)?;
    fs::write(work.join("root.rs"), ROOT)?;
    let lacked = || {
        let provider = provider.clone();
        move |name: &str| provider.lacks(name)
    };
    let header = run(provider.cc().args(["-E", "-dD", "include/h5slab.h"]))?;
    // Rust does not spell the parameters of `H5Epush2`, so languages.c checks them. Calls of our own
    // that need our ids are declared in our hdf5.h alone.
    let unchecked = move |name: &str| {
        let is_macro = UNDECLARED.contains(&name) && header.contains(&format!("#define {name} "));
        is_macro || name == "H5Epush2" || (name.starts_with("h5slab_") && !header.contains(name))
    };
    let (type_lacked, call_lacked) = (lacked(), lacked());
    ctest2::TestGenerator::new()
        .header("h5slab.h")
        .target(run(Command::new("rustc").args(["--print", "host-tuple"]))?.trim())
        .out_dir(work)
        .type_name(|name, _, _| name.to_owned())
        // A member whose name is a keyword of Rust ends in an underscore there.
        .field_name(|_, name| name.trim_end_matches('_').to_owned())
        // The round trip sends bytes that are not a `bool`.
        .skip_roundtrip(move |name| name == "hbool_t" || type_lacked(name))
        .skip_const(lacked())
        .skip_fn(move |name| unchecked(name) || call_lacked(name))
        .skip_static(lacked())
        .skip_struct(lacked())
        .skip_type(lacked())
        .generate_files(work.join("declarations.rs"), "checks.rs");

    let (object, program) = (work.join("checks.o"), work.join("checks"));
    run(provider
        .cc()
        .args(["-Wno-type-limits", "-fPIC", "-c"])
        .arg(work.join("checks.c"))
        .arg("-o")
        .arg(&object))?;
    run(Command::new("rustc")
        .arg("--edition=2021")
        .arg(work.join("root.rs"))
        .arg(format!("-Clink-arg={}", object.display()))
        .args(ours.link_arguments().map(|argument| format!("-Clink-arg={argument}")))
        .arg("-o")
        .arg(&program))?;
    run(&mut Command::new(program)).map(drop)
}

/// ctest2 passes in silence over what it does not understand, so show that it can fail.
pub fn check_faults_are_caught(
    declarations: &str,
    provider: &Provider,
    ours: &Provider,
    work: &Path,
) -> Result<()> {
    for (right, wrong, complaint) in FAULTS {
        if !declarations.contains(right) {
            return Err(format!("the declarations have no `{right}` to plant a fault in").into());
        }
        match check(&declarations.replace(right, wrong), provider, ours, work) {
            Ok(()) => return Err(format!("the planted fault `{wrong}` passed").into()),
            Err(error) if !error.to_string().contains(complaint) => return Err(error),
            Err(_) => {}
        }
    }
    Ok(())
}
