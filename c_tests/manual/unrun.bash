# Read by the shell before each snippet. These commands would start the tests, a fuzzer or a
# benchmark, so they are checked instead of run, and say so. Everything else is real.

unset BASH_ENV

not_run() { echo "Checked, but not run: $*"; }

check_script() {
    test -x "$1"
    bash -n "$1"
    not_run "$@"
}

scripts/test() { check_script scripts/test "$@"; }

scripts/fuzz() {
    local target
    for target in "${@:2}"; do
        grep -qx "name = \"$target\"" tests/fuzz/Cargo.toml
    done
    check_script scripts/fuzz "$@"
}

bench/run() {
    (($# == 0)) || grep -qE "^ *([a-z]+ ?\| ?)*$1( ?\| ?[a-z]+)*\)" bench/run
    check_script bench/run "$@"
}

ctest() {
    command ctest "$@" --show-only | grep -E '^Total Tests: [1-9]'
    not_run ctest "$@"
}

cargo() {
    if [[ $1 != test ]]; then
        command cargo "$@"
        return
    fi
    test "$2" = --test
    test -e "tests/$3" || test -e "tests/$3.rs"
    not_run cargo "$@"
}
