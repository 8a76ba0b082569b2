//! Turns any bytes into a sequence of calls of the C interface, and compares each result, and
//! whether the call fails, with a plain model. With `H5SLAB_TRACE_CALLS` set, it prints the calls.

/// Calls an entry point.
macro_rules! call {
    ($function:ident($($argument:expr),* $(,)?)) => {{
        #[allow(unused_unsafe)]
        // SAFETY: the model sizes each buffer for the call, and guard pages catch a mistake.
        let result = unsafe { $function($($argument),*) };
        trace!("{} gave {result:#x}", stringify!($function));
        result
    }};
}

macro_rules! trace {
    ($($words:tt)*) => {
        if *super::IS_TRACED {
            eprintln!($($words)*);
        }
    };
}

mod chunks;
mod dice;
mod edits;
mod elements;
mod enums;
#[path = "../../../engine/tests/engine/guarded.rs"]
mod guarded;
mod heap;
mod ids;
mod job;
mod numbers;
mod plans;
mod queries;
mod sower;
mod space;
mod strings;
mod transfers;
mod trial;
mod types;
mod unlimited;
mod walks;

pub use dice::Noise;

use dice::Dice;
use ids::Pool;
use std::sync::LazyLock;

/// The C interface, as one list of names.
mod c {
    pub use h5slab::abi::*;
    pub use h5slab::extension::variables::{control::*, performance::*};
    pub use h5slab::extension::{abi::*, chunks::*, iterate::*, nonblocking::*, plan::*};
    pub use h5slab::extension::{packing::*, packing_options::*, reduce::*, transfer::*};
    pub use h5slab::standalone::datatype::{change::*, convert::*, create::*, encoding::*};
    pub use h5slab::standalone::datatype::{members::*, predefined::*, *};
    pub use h5slab::standalone::error::{handler::*, *};
    pub use h5slab::standalone::property::{classes::*, transfer::*, *};
    pub use h5slab::standalone::space::{encoding::*, extent::*, iterator::*};
    pub use h5slab::standalone::space::{lists::*, pairs::*, select::*};
    pub use h5slab::standalone::{buffer::*, identifier::*};
    pub use std::ffi::c_void;
    pub use std::ptr::{null, null_mut};
}

static IS_TRACED: LazyLock<bool> = LazyLock::new(|| std::env::var("H5SLAB_TRACE_CALLS").is_ok());

/// The open ids, each with its model.
struct World<'a> {
    dice: Dice<'a>,
    spaces: Pool<space::Space>,
    types: Pool<types::Type>,
    plans: Pool<job::Job>,
    iterators: Pool<walks::Walker>,
}

type Step = fn(&mut World);

/// Each kind of step, and how often it is taken.
const STEPS: &[(usize, Step)] = &[
    (10, edits::select_hyperslab),
    (2, edits::select_many),
    (2, edits::create),
    (1, edits::change_extent),
    (2, edits::select_points),
    (1, edits::select_all_or_none),
    (3, edits::combine),
    (2, edits::shift),
    (2, edits::copy),
    (2, edits::project),
    (2, queries::summary),
    (3, queries::between_edits),
    (2, queries::lists),
    (2, queries::comparisons),
    (1, walks::by_callback),
    (3, walks::by_iterator),
    (4, types::create),
    (2, types::change),
    (1, types::inspect),
    (6, transfers::between),
    (2, transfers::gather),
    (2, transfers::scatter),
    (1, transfers::fill),
    (1, transfers::reduce),
    (1, transfers::convert_in_place),
    (3, plans::create),
    (5, plans::run),
    (1, plans::list_runs),
    (2, chunks::split),
    (2, ids::count_references),
    (1, ids::set_controls),
];

pub fn run(input: &[u8]) {
    let mut world = ids::open_world(Dice::new(input));
    let total = STEPS.iter().map(|(weight, _)| weight).sum();
    while !world.dice.is_spent() {
        let mut steps = STEPS.iter().flat_map(|&(weight, step)| std::iter::repeat_n(step, weight));
        steps.nth(world.dice.below(total)).unwrap()(&mut world);
        world.trim();
    }
    ids::close_world(world);
}

/// Checks that a call has succeeded just if it `should`, and that a failure left a message.
#[track_caller]
fn succeeds(result: impl Into<i64>, should: bool) -> bool {
    let has_succeeded = result.into() >= 0;
    if !has_succeeded && should {
        // SAFETY: a null stream means standard error.
        unsafe { c::H5Eprint2(c::H5E_DEFAULT, c::null_mut()) };
    }
    assert_eq!(has_succeeded, should, "whether the call succeeds");
    assert!(should || c::H5Eget_num(c::H5E_DEFAULT) > 0, "a failure without a message");
    should
}

/// The `op_data` through which a C callback reaches its closure.
fn op_data<F: ?Sized>(closure: &mut &mut F) -> *mut c::c_void {
    std::ptr::from_mut(closure).cast()
}

/// # Safety
/// `data` came from [`op_data`] for this `F`, and the closure is alive.
unsafe fn closure<'a, F: ?Sized>(data: *mut c::c_void) -> &'a mut F {
    // SAFETY: the caller's promise.
    unsafe { *data.cast::<&mut F>() }
}
