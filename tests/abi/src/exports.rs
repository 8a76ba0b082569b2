//! The shared library's name, and the names that it exports.

use crate::Result;
use crate::api::Api;
use crate::setup::{Provider, run};
use std::collections::BTreeSet;
use std::process::Command;
use std::{fs, io};

/// Only for objects that were compiled against HDF5 1.14. In our header the name is a macro.
pub const UNDECLARED: [&str; 1] = ["H5Tdecode"];

pub fn of(provider: &Provider) -> Result<BTreeSet<String>> {
    let listing = run(Command::new("nm").args(["-D", "--defined-only"]).arg(&provider.library))?;
    let names = listing.lines().filter_map(|line| line.split(' ').next_back()?.split('@').next());
    Ok(names.map(str::to_owned).collect())
}

pub fn check(api: &Api, ours: &Provider) -> Result<()> {
    let dynamic = run(Command::new("readelf").arg("--dynamic").arg(&ours.library))?;
    if !dynamic.lines().any(|line| line.contains("SONAME") && line.contains("[libh5slab.so.0]")) {
        return Err("the SONAME is not libh5slab.so.0".into());
    }
    let exported = of(ours)?;

    let headers = ["include/h5slab.h", "include/h5slab_bindings.h", "include/h5slab/hdf5.h"];
    let headers = headers.map(fs::read_to_string).into_iter().collect::<io::Result<String>>()?;
    let declared = headers.lines().filter_map(declared_name);
    if let Some(name) = declared.clone().find(|name| UNDECLARED.contains(name)) {
        return Err(format!("the header must not declare {name}").into());
    }
    let declared = declared.chain(UNDECLARED).map(str::to_owned).collect();
    same(&exported, &declared, "the headers")?;
    same(&exported, &api.symbols(), "the declarations that ctest2 checks")
}

/// The function or variable whose declaration starts on this line of a header.
pub fn declared_name(line: &str) -> Option<&str> {
    if !line.starts_with(char::is_alphabetic)
        || ["typedef ", "enum "].iter().any(|word| line.starts_with(word))
    {
        return None;
    }
    line.split_once(['(', ';'])?.0.rsplit([' ', '*']).next()
}

fn same(exported: &BTreeSet<String>, listed: &BTreeSet<String>, list: &str) -> Result<()> {
    if exported == listed {
        return Ok(());
    }
    let (extra, missing) = (exported - listed, listed - exported);
    Err(format!("exported but not in {list}: {extra:?}; the reverse: {missing:?}").into())
}
