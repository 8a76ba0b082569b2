//! A selection as one flag an element, and the canonical tree worked out from the flags.

use h5slab_engine::space::{Axis, Bounds, Selection, SetOp, Spans};

/// Spans without sharing. Empty for the empty set and under the last dimension.
#[derive(Clone, Debug, PartialEq)]
pub struct Tree(Vec<(Axis, Tree)>);

impl Tree {
    pub fn of(selection: &Selection, dims: &[u64]) -> Self {
        let chain = |axes: &[Axis]| {
            axes.iter().rev().fold(Tree(vec![]), |below, &axis| Tree(vec![(axis, below)]))
        };
        match selection {
            Selection::None => Tree(vec![]),
            Selection::All => chain(&Vec::from_iter(dims.iter().map(|&n| Axis::interval(0, n)))),
            Selection::Regular(axes) => chain(axes),
            Selection::Irregular(spans) => Self::of_spans(Some(spans)),
            Selection::Points(_) => panic!("points have no tree"),
        }
    }

    fn of_spans(node: Option<&Spans>) -> Self {
        let spans = node.map_or(&[][..], Spans::spans);
        Tree(spans.iter().map(|span| (span.axis, Self::of_spans(span.below.as_deref()))).collect())
    }

    pub fn is_regular(&self) -> bool {
        self.0.len() <= 1 && self.0.iter().all(|(_, below)| below.is_regular())
    }
}

pub struct Bitmap {
    dims: Vec<u64>,
    flags: Vec<bool>,
}

impl Bitmap {
    pub fn full(dims: &[u64]) -> Self {
        Self { dims: dims.to_vec(), flags: vec![true; dims.iter().product::<u64>() as usize] }
    }

    fn coordinate(&self, index: usize, dimension: usize) -> u64 {
        index as u64 / self.dims[dimension + 1..].iter().product::<u64>() % self.dims[dimension]
    }

    pub fn apply(&mut self, op: SetOp, axes: &[Axis]) {
        for index in 0..self.flags.len() {
            let a = self.flags[index];
            let b = axes.iter().enumerate().all(|(dimension, axis)| {
                let distance = self.coordinate(index, dimension).checked_sub(axis.start);
                distance
                    .is_some_and(|d| d / axis.stride < axis.count && d % axis.stride < axis.block)
            });
            self.flags[index] = match op {
                SetOp::Set => b,
                SetOp::Or => a || b,
                SetOp::And => a && b,
                SetOp::Xor => a != b,
                SetOp::NotB => a && !b,
                SetOp::NotA => b && !a,
            };
        }
    }

    fn selected(&self) -> impl Iterator<Item = usize> {
        (0..self.flags.len()).filter(|&index| self.flags[index])
    }

    pub fn count(&self) -> u64 {
        self.selected().count() as u64
    }

    pub fn bounds(&self) -> Option<Vec<Bounds>> {
        let along = |dimension| self.selected().map(move |index| self.coordinate(index, dimension));
        (0..self.dims.len())
            .map(|d| Some(Bounds { first: along(d).min()?, last: along(d).max()? }))
            .collect()
    }

    pub fn tree(&self) -> Tree {
        canonical(&self.flags, &self.dims)
    }
}

fn canonical(flags: &[bool], dims: &[u64]) -> Tree {
    let Some((&size, later)) = dims.split_first() else { return Tree(vec![]) };
    let slices: Vec<&[bool]> = flags.chunks(flags.len() / size as usize).collect();
    let (mut spans, mut end): (Vec<(Axis, Tree)>, u64) = (vec![], 0);
    for run in slices.chunk_by(|a, b| a == b) {
        let (start, block) = (end, run.len() as u64);
        end += block;
        if !run[0].contains(&true) {
            continue;
        }
        let below = canonical(run[0], later);
        match spans.last_mut() {
            Some((axis, known))
                if (axis.block, &*known) == (block, &below)
                    && (axis.count == 1 || start == axis.start + axis.count * axis.stride) =>
            {
                axis.stride = (start - axis.start) / axis.count;
                axis.count += 1;
            }
            _ => spans.push((Axis::interval(start, block), below)),
        }
    }
    Tree(spans)
}
