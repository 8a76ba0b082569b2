//! Selections, judged by a model that lists every element.

mod algebra;
mod editing;
mod huge;
mod model;
mod queries;

use h5slab_engine::space::{Axis, Dataspace, Selection, SetOp};

fn axis(start: u64, stride: u64, count: u64, block: u64) -> Axis {
    Axis { start, stride, count, block }
}

fn slab(dims: &[u64], axes: &[Axis]) -> Dataspace {
    let mut space = Dataspace::simple(dims).unwrap();
    space.select_hyperslab(SetOp::Set, axes).unwrap();
    space
}

fn selection(space: &mut Dataspace) -> Selection {
    space.snapshot().unwrap().selection().clone()
}

fn regular(axes: &[Axis]) -> Selection {
    Selection::Regular(axes.into())
}
