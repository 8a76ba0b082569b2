//! Tells the shared sources which library they are to be.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-cfg=hosted");
    println!("cargo::rustc-cfg=preloaded");
}
