//! A selection as regular hyperslabs that share no element.

use super::{Axes, Axis, Selection, Snapshot, Span, Spans};

impl Snapshot {
    /// Calls `visit` with each until it fails. If `in_order`, their elements, hyperslab after
    /// hyperslab, are the selection's in its order; otherwise they may be fewer, and interleave.
    /// The offset is not applied, and a list of points has none.
    pub fn each_hyperslab<E>(
        &self,
        in_order: bool,
        mut visit: impl FnMut(&[Axis]) -> Result<(), E>,
    ) -> Result<(), E> {
        match (&self.selection, self.axes()) {
            (Selection::Irregular(tree), _) => each(tree, in_order, &mut Axes::new(), &mut visit),
            (_, Some(axes)) if self.count > 0 => visit(&axes),
            _ => Ok(()),
        }
    }
}

/// `outer` has the axes of the dimensions above `node`.
fn each<E>(
    node: &Spans,
    in_order: bool,
    outer: &mut Axes,
    visit: &mut impl FnMut(&[Axis]) -> Result<(), E>,
) -> Result<(), E> {
    let dimension = outer.len();
    for Span { axis, below } in node.spans() {
        outer.push(*axis);
        match below {
            None => visit(outer)?,
            Some(below) if !in_order || below.as_regular().is_some() => {
                each(below, in_order, outer, visit)?
            }
            // Hyperslabs side by side share their rows, so each row comes by itself.
            Some(below) => {
                for index in 0..axis.count * axis.block {
                    outer[dimension] = Axis::interval(axis.coordinate(index), 1);
                    each(below, in_order, outer, visit)?;
                }
            }
        }
        outer.truncate(dimension);
    }
    Ok(())
}
