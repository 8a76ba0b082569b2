//! The checks that are C programs, for what ctest2 cannot see.

use crate::Result;
use crate::api::Api;
use crate::setup::{Provider, run};
use std::fs;
use std::path::Path;
use std::process::Command;

pub fn check_languages(provider: &Provider) -> Result<()> {
    let languages = [("CC", "cc", "-xc", "-std=c99"), ("CXX", "c++", "-xc++", "-std=c++11")];
    for (variable, default, language, standard) in languages {
        for form in ["-UH5SLAB_RFC_API", "-DH5SLAB_RFC_API"] {
            run(provider.compiler(variable, default).args([
                language,
                standard,
                form,
                "-pedantic-errors",
                "-fsyntax-only",
                "tests/abi/c/languages.c",
            ]))?;
        }
    }
    Ok(())
}

/// A name without a number becomes the same function as in `real`, whichever release is asked for.
pub fn check_versions(real: &Provider, ours: &Provider) -> Result<()> {
    let releases = [16, 18, 110, 112, 114, 200].map(|release| format!("-DH5_USE_{release}_API"));
    let others = ["-DNOTHING", "-DH5Ewalk_vers=1", "-DH5Sencode_vers=1", "-DH5Tdecode_vers=1"];
    for choice in releases.iter().map(String::as_str).chain(others) {
        let names = |provider: &Provider| -> Result<String> {
            let text = run(provider.cc().args(["-E", "-P", choice, "tests/abi/c/versions.c"]))?;
            Ok(text.rsplit_once("NAMES").ok_or("versions.c has no list")?.1.to_owned())
        };
        let (expected, found) = (names(real)?, names(ours)?);
        if expected != found {
            return Err(format!("with {choice}\ntheirs:{expected}ours:{found}").into());
        }
    }
    Ok(())
}

pub fn check_lifetime(provider: &Provider, ours: &Provider, work: &Path) -> Result<()> {
    let program = work.join("lifetime");
    run(provider
        .cc()
        .args(["-std=c99", "-pthread", "tests/abi/c/lifetime.c"])
        .args(ours.link_arguments())
        .arg("-o")
        .arg(&program))?;
    run(&mut Command::new(program)).map(drop)
}

/// Every constant has the C type and value, and every predefined type the meaning, that `real` gives.
pub fn check_meanings(api: &Api, real: &Provider, ours: &Provider, work: &Path) -> Result<()> {
    let constants = api.constants().map(|name| ("CONSTANT", name));
    let datatypes = api.datatypes.iter().map(|name| ("DATATYPE", name.clone()));
    let codes = api.codes.iter().map(|name| ("CODE", name.clone()));
    let names = constants.chain(datatypes).chain(codes).filter(|(_, name)| !real.lacks(name));
    let lines: Vec<_> = names.map(|(kind, name)| format!("{kind}({name});")).collect();
    fs::write(work.join("names.inc"), lines.join("\n"))?;

    let (expected, found) = (meanings(real, work)?, meanings(ours, work)?);
    if [&expected, &found].iter().any(|text| text.lines().count() != lines.len()) {
        return Err("meanings.c did not print one line for each name".into());
    }
    let pairs = expected.lines().zip(found.lines()).filter(|(expected, found)| expected != found);
    let differences: Vec<_> =
        pairs.map(|(expected, found)| format!("theirs: {expected}\nours:   {found}")).collect();
    if differences.is_empty() { Ok(()) } else { Err(differences.join("\n").into()) }
}

fn meanings(provider: &Provider, work: &Path) -> Result<String> {
    let program = work.join("meanings");
    run(provider
        .cc()
        .args(["-std=c11", "tests/abi/c/meanings.c", "-I"])
        .arg(work)
        .args(provider.link_arguments())
        .arg("-o")
        .arg(&program))?;
    run(&mut Command::new(program))
}
