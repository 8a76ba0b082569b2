//! What HDF5's headers offer, against what the library exports and its header defines.

use crate::Result;
use crate::exports;
use crate::setup::Provider;
use std::collections::BTreeSet;
use std::fs;

/// We have all that these declare, but for [`LEFT_OUT`].
const HEADERS: [&str; 5] =
    ["H5public.h", "H5Epublic.h", "H5Epubgen.h", "H5Spublic.h", "H5Tpublic.h"];

/// These need a file.
const LEFT_OUT: &[&str] = &[
    "H5Tcommit1",
    "H5Tcommit2",
    "H5Tcommit_anon",
    "H5Tcommit_async",
    "H5Tflush",
    "H5Tget_create_plist",
    "H5Topen1",
    "H5Topen2",
    "H5Topen_async",
    "H5Trefresh",
];

/// This one stands for a selection in a dataset.
const MACROS_LEFT_OUT: [&str; 1] = ["H5S_PLIST"];

pub fn check(real: &Provider, ours: &Provider) -> Result<()> {
    let mut text = String::new();
    for header in HEADERS {
        text += &fs::read_to_string(real.include.join(header))?;
    }
    let declarations = text.lines().filter(|line| line.starts_with("H5_DLL"));
    let offered: BTreeSet<_> = declarations.filter_map(exports::declared_name).collect();
    let dataspace_calls = offered.iter().filter(|name| name.starts_with("H5S")).count();
    if dataspace_calls != 43 {
        return Err(format!("H5Spublic.h has 43 functions, but {dataspace_calls} were read").into());
    }

    let exported = exports::of(ours)?;
    let absent: BTreeSet<_> =
        offered.into_iter().filter(|name| !exported.contains(*name)).collect();
    let left_out = BTreeSet::from_iter(LEFT_OUT.iter().copied());
    let (missing, misplaced) = (&absent - &left_out, &left_out - &absent);

    let our_header = fs::read_to_string(ours.include.join("hdf5.h"))?;
    let undefined = &(&macros(&text) - &macros(&our_header)) - &BTreeSet::from(MACROS_LEFT_OUT);

    let theirs = exports::of(real)?;
    let header = fs::read_to_string("include/h5slab.h")?;
    let extensions: BTreeSet<_> = header.lines().filter_map(exports::declared_name).collect();
    let invented = exported.iter().map(String::as_str).filter(|name| {
        !(theirs.contains(*name) || extensions.contains(name) || name.starts_with("h5slab_"))
    });
    let invented = &invented.collect() - &BTreeSet::from(exports::UNDECLARED);

    if [&missing, &misplaced, &undefined, &invented].iter().all(|names| names.is_empty()) {
        return Ok(());
    }
    Err(format!(
        "not exported: {missing:?}\nwrongly listed as left out: {misplaced:?}\n\
         macros not defined: {undefined:?}\nneither HDF5's nor extensions: {invented:?}"
    )
    .into())
}

/// The macros for predefined ids, codes and constants.
fn macros(header: &str) -> BTreeSet<&str> {
    let definitions = header.lines().filter_map(|line| line.strip_prefix("#define "));
    let names = definitions.filter_map(|rest| rest.split([' ', '(']).next());
    names
        .filter(|name| ["H5E_", "H5S_", "H5T_"].iter().any(|start| name.starts_with(start)))
        .collect()
}
