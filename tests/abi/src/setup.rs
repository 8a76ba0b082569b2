//! The libraries under comparison, and how to build against each.

use crate::Result;
use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

/// What HDF5 1.14 gives another value.
const CHANGED_SINCE_1_14: &[&str] = &[
    "H5_VERS_MAJOR",
    "H5_VERS_MINOR",
    "H5_VERS_RELEASE",
    "H5F_LIBVER_LATEST",
    "H5F_LIBVER_NBOUNDS",
    "H5T_NCLASSES",
];

/// An `hdf5.h` and the library that goes with it.
#[derive(Clone)]
pub struct Provider {
    pub name: &'static str,
    pub include: PathBuf,
    pub library: PathBuf,
    /// For a release before ours, the words of its headers that still have their meaning.
    known: Option<BTreeSet<String>>,
}

impl Provider {
    pub fn ours(library_folder: &Path) -> Provider {
        let library = library_folder.join("libh5slab.so");
        Provider { name: "h5slab", include: "include/h5slab".into(), library, known: None }
    }

    pub fn real() -> Result<[Provider; 2]> {
        let mut older = Provider::installed("HDF5 1.14", "HDF5_1_14_PREFIX")?;
        let header = run(older.cc().args(["-E", "-dD", "include/h5slab.h"]))?;
        let words = header.split(|c: char| !c.is_alphanumeric() && c != '_');
        older.known = Some(
            words.filter(|word| !CHANGED_SINCE_1_14.contains(word)).map(str::to_owned).collect(),
        );
        Ok([Provider::installed("HDF5 2.2", "HDF5_PREFIX")?, older])
    }

    /// Whether a name of ours is newer than this provider. HDF5 2.2 must have them all.
    pub fn lacks(&self, name: &str) -> bool {
        self.known.as_ref().is_some_and(|known| !known.contains(name))
    }

    fn installed(name: &'static str, variable: &str) -> Result<Provider> {
        let prefix = env::var_os(variable)
            .ok_or_else(|| format!("set {variable} to the folder where {name} is installed"))?;
        let include = Path::new(&prefix).join("include");
        let settings = include.join("H5pubconf.h");
        let version = format!("#define H5_VERSION \"{}.", name.trim_start_matches("HDF5 "));
        if !std::fs::read_to_string(&settings).is_ok_and(|text| text.contains(&version)) {
            let settings = settings.display();
            return Err(format!("{variable}: {settings} is missing or is not of {name}").into());
        }
        Ok(Provider {
            name,
            include,
            library: Path::new(&prefix).join("lib/libhdf5.so"),
            known: None,
        })
    }

    /// The compiler that `variable` names, finding h5slab.h and this provider's hdf5.h.
    pub fn compiler(&self, variable: &str, default: &str) -> Command {
        let mut compiler = Command::new(env::var_os(variable).unwrap_or(default.into()));
        compiler.args(["-Wall", "-Wextra", "-Werror", "-Iinclude", "-I"]).arg(&self.include);
        compiler
    }

    pub fn cc(&self) -> Command {
        self.compiler("CC", "cc")
    }

    pub fn link_arguments(&self) -> [String; 2] {
        let folder = self.library.with_file_name("");
        [self.library.display().to_string(), format!("-Wl,-rpath,{}", folder.display())]
    }
}

/// Gives what `command` printed, or an error with all that it printed.
pub fn run(command: &mut Command) -> Result<String> {
    // Cargo points this at its debug folder, which would win over the run path.
    command.env_remove("LD_LIBRARY_PATH");
    let output = command.output().map_err(|error| format!("{command:?}: {error}"))?;
    let printed = String::from_utf8_lossy(&output.stdout).into_owned();
    if !output.status.success() {
        let complaints = String::from_utf8_lossy(&output.stderr);
        return Err(format!("{command:?}: {}\n{printed}{complaints}", output.status).into());
    }
    Ok(printed)
}
