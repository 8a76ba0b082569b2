//! The macros that give a name without a number one of its numbered forms.

/// The releases that `H5_USE_nn_API` can ask for, oldest first.
const RELEASES: [u32; 5] = [16, 18, 110, 112, 114];

/// Each name, and the last release in which it meant its first form.
const NAMES: [(&str, u32); 11] = [
    ("H5E_auto_t", 16),
    ("H5Eclear", 16),
    ("H5Eget_auto", 16),
    ("H5Eprint", 16),
    ("H5Epush", 16),
    ("H5Eset_auto", 16),
    ("H5Ewalk", 16),
    ("H5Sencode", 110),
    ("H5Tarray_create", 16),
    ("H5Tdecode", 114),
    ("H5Tget_array_dims", 16),
];

pub fn c() -> String {
    NAMES.map(|(name, last)| choice(name, last)).join("\n\n")
}

fn choice(name: &str, last: u32) -> String {
    let releases = RELEASES.iter().filter(|&&release| release <= last);
    let asked: Vec<_> = releases.map(|release| format!("defined(H5_USE_{release}_API)")).collect();
    let asked = asked.join(" || \\\n    ");
    let types: &[&str] = if name == "H5Ewalk" { &["H5E_error_t", "H5E_walk_t"] } else { &[] };
    let [first, second] = [1, 2].map(|form| {
        let define = |name: &&str| match name.strip_suffix("_t") {
            Some(stem) => format!("#define {name} {stem}{form}_t\n"),
            None => format!("#define {name} {name}{form}\n"),
        };
        [name].iter().chain(types).map(define).collect::<String>()
    });
    format!(
        "#if !defined({name}_vers) && ({asked})\n#define {name}_vers 1\n\
         #elif !defined({name}_vers)\n#define {name}_vers 2\n#endif\n\
         #if {name}_vers == 1\n{first}#elif {name}_vers == 2\n{second}\
         #else\n#error \"{name}_vers must be 1 or 2\"\n#endif"
    )
}
