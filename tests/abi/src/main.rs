//! Checks libh5slab's binary interface against its own headers and those of real HDF5.
//! scripts/check-abi runs it in the repository's root, with the folder that holds the library.

mod api;
mod coverage;
mod declarations;
mod exports;
#[expect(dead_code, reason = "only build.rs writes code from the table")]
#[path = "../../../codegen/predefined.rs"]
mod predefined;
mod programs;
mod setup;
#[path = "../../../codegen/sources.rs"]
mod sources;

use api::Api;
use setup::Provider;
use std::process::ExitCode;
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    match check_all() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("check-abi: {error}");
            ExitCode::FAILURE
        }
    }
}

fn check_all() -> Result<()> {
    let folder = fs::canonicalize(env::args_os().nth(1).ok_or("name the library's folder")?)?;
    let ours = &Provider::ours(&folder);
    let [latest, older] = &Provider::real()?;
    let work = &folder.join("abi");
    fs::create_dir_all(work)?;
    let api = &Api::read()?;
    let rust = &api.declarations()?;

    let mut failures = 0;
    let mut tell = |check: &str, provider: &Provider, outcome: Result<()>| match outcome {
        Ok(()) => eprintln!("ok: {check} ({})", provider.name),
        Err(error) => {
            eprintln!("FAILED: {check} ({})\n{error}", provider.name);
            failures += 1;
        }
    };
    tell("exported names", ours, exports::check(api, ours));
    tell("all that needs no file", latest, coverage::check(latest, ours));
    tell("version macros", latest, programs::check_versions(latest, ours));
    for provider in [ours, latest, older] {
        tell("C99 and C++", provider, programs::check_languages(provider));
        tell("declarations", provider, declarations::check(rust, provider, ours, work));
        tell("errors and closing", provider, programs::check_lifetime(provider, ours, work));
    }
    for real in [latest, older] {
        tell(
            "constants, predefined types and codes",
            real,
            programs::check_meanings(api, real, ours, work),
        );
    }
    tell("planted faults", latest, declarations::check_faults_are_caught(rust, latest, ours, work));
    if failures == 0 { Ok(()) } else { Err(format!("{failures} checks failed").into()) }
}
