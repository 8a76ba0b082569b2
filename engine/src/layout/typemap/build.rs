//! Makes the loops of a datatype and of a selection. What lines up is fused.

use super::{Basic, Entry, Turn, TypeMap, TypeMapError};
use crate::datatype::{Class, Datatype, Ending};
use crate::layout::Layout;
use crate::layout::node::{Body, Node};
use crate::memory::{TryGrow, with_room};
use std::collections::HashMap;
use std::sync::Arc;

type Result<T> = std::result::Result<T, TypeMapError>;

const NOTHING: Entry = Entry::once(Turn::Parts { first: 0, len: 0 });

impl Entry {
    const fn once(turn: Turn) -> Self {
        Self { offset: 0, count: 1, stride: 0, turn }
    }

    fn moved(self, bytes: i64) -> Self {
        Self { offset: self.offset + bytes, ..self }
    }

    /// The type of its elements, if they are basic and touch.
    fn as_run(&self) -> Option<Basic> {
        match self.turn {
            Turn::Basic(basic) if self.count == 1 || self.stride == basic.size as i64 => {
                Some(basic)
            }
            _ => None,
        }
    }
}

/// The bytes of the whole array. If they fit, so does every offset in it.
pub(super) fn array_bytes(layout: &Layout, size: usize) -> Result<i64> {
    let bytes = u128::from(layout.array_elements()) * size as u128;
    i64::try_from(bytes).map_err(|_| TypeMapError::TooFar)
}

/// The map of one element, and the basic types that its tags number.
pub fn basics_of(datatype: &Datatype) -> Result<(TypeMap, Vec<Datatype>)> {
    let mut builder = Builder { max_count: u64::MAX, ..Builder::default() };
    let element = builder.datatype(datatype)?;
    let Loops { entries, basics } = builder.finish(element)?;
    Ok((TypeMap::new(entries)?, basics))
}

/// The loops of a selection, for a library that builds a description of its own from them.
#[derive(Debug)]
pub struct Loops {
    /// The last is the whole. The parts of two entries are the same, or have no entry in common.
    pub entries: Vec<Entry>,
    /// The types that the tags number.
    pub basics: Vec<Datatype>,
}

impl Loops {
    /// No entry has more than `max_count` turns or parts. Strings and opaque types, which can have
    /// any size, are spelt as bytes.
    ///
    /// # Panics
    /// If `max_count` is below 2.
    pub fn of(layout: &Layout, datatype: &Datatype, max_count: u64) -> Result<Self> {
        assert!(max_count >= 2, "a longer loop can be split");
        array_bytes(layout, datatype.size())?;
        let mut builder = Builder { max_count, spells_bytes: true, ..Builder::default() };
        let element = (builder.datatype(datatype)?, datatype.size() as i64);
        let whole = match layout.count() {
            0 => NOTHING,
            _ => builder.node(&layout.root, element)?.moved(layout.origin as i64 * element.1),
        };
        builder.finish(whole)
    }
}

#[derive(Default)]
struct Builder {
    max_count: u64,
    spells_bytes: bool,
    entries: Vec<Entry>,
    basics: Vec<Datatype>,
    tags: HashMap<Datatype, i64>,
    /// The tables that several nodes of a layout share, by address.
    tables: HashMap<*const (), Entry>,
}

impl Builder {
    fn finish(mut self, whole: Entry) -> Result<Loops> {
        let whole = self.split(whole)?;
        self.entries.try_push(whole)?;
        Ok(Loops { entries: self.entries, basics: self.basics })
    }

    fn datatype(&mut self, datatype: &Datatype) -> Result<Entry> {
        let filled_with = |builder: &mut Self, part: &Datatype| {
            let entry = builder.datatype(part)?;
            builder.repeat(entry, (datatype.size() / part.size()) as u64, part.size() as i64)
        };
        let is_spelt = self.spells_bytes && datatype.size() > 1;
        match datatype.class() {
            Class::Sequence(_) | Class::VariableString(_) => Err(TypeMapError::VariableLength),
            Class::Array(array) => filled_with(self, &array.element),
            Class::Enumeration(enumeration) => self.datatype(enumeration.base()),
            Class::String(_) if is_spelt => filled_with(self, &Datatype::character(Ending::Zeros)),
            Class::Opaque(_) if is_spelt => filled_with(self, &Datatype::BYTE),
            Class::Compound(compound) => {
                let mut parts = Vec::new();
                for member in compound.members_by_offset() {
                    let part = self.datatype(&member.datatype)?;
                    append(&mut parts, part.moved(member.offset as i64))?;
                }
                self.sequence(parts)
            }
            _ => self.basic(datatype),
        }
    }

    fn basic(&mut self, datatype: &Datatype) -> Result<Entry> {
        let next = self.basics.len() as i64;
        let tag = *with_room(&mut self.tags)?.entry(datatype.clone()).or_insert(next);
        if tag == next {
            self.basics.try_push(datatype.clone())?;
        }
        Ok(Entry::once(Turn::Basic(Basic { tag, size: datatype.size() })))
    }

    /// `element` is the entry of one element, and its size.
    fn node(&mut self, node: &Node, element: (Entry, i64)) -> Result<Entry> {
        let body = self.body(&node.body, element)?;
        node.loops.iter().try_fold(body, |inside, turns| {
            self.repeat(inside, turns.count, turns.stride as i64 * element.1)
        })
    }

    fn body(&mut self, body: &Body, (element, size): (Entry, i64)) -> Result<Entry> {
        let address: *const () = match body {
            Body::Run(len) => return self.repeat(element, *len, size),
            Body::Points(table) => Arc::as_ptr(table).cast(),
            Body::Runs(table) => Arc::as_ptr(table).cast(),
            Body::Parts(parts) => Arc::as_ptr(parts).cast(),
        };
        if let Some(&known) = self.tables.get(&address) {
            return Ok(known);
        }
        let mut parts = Vec::new();
        let mut add =
            |part: Entry, offset: u64| append(&mut parts, part.moved(offset as i64 * size));
        match body {
            Body::Run(_) => {}
            Body::Points(table) => table.iter().try_for_each(|offset| add(element, offset))?,
            Body::Runs(table) => {
                // Wrapped once, so that the runs share what they repeat.
                let element = self.repeatable(element, size)?;
                for span in (0..table.runs.len()).map(|index| table.span(index)) {
                    add(self.repeat(element, span.end - span.start, size)?, span.start)?;
                }
            }
            Body::Parts(nodes) => {
                for part in nodes.iter() {
                    add(self.node(&part.node, (element, size))?, part.offset)?;
                }
            }
        }
        let entry = self.sequence(parts)?;
        with_room(&mut self.tables)?.insert(address, entry);
        Ok(entry)
    }

    /// The same elements, as an entry whose own loop can go on for repeats `stride` apart.
    fn repeatable(&mut self, inside: Entry, stride: i64) -> Result<Entry> {
        if inside.count == 1 {
            Ok(Entry { stride, ..inside })
        } else if i128::from(inside.stride) * i128::from(inside.count) == i128::from(stride) {
            Ok(inside)
        } else {
            let turn = self.group(vec![Entry { offset: 0, ..inside }])?.turn;
            Ok(Entry { stride, turn, count: 1, ..inside })
        }
    }

    fn repeat(&mut self, inside: Entry, count: u64, stride: i64) -> Result<Entry> {
        if count == 1 || inside.turn == NOTHING.turn {
            return Ok(inside);
        }
        let inside = self.repeatable(inside, stride)?;
        Ok(Entry { count: inside.count * count, ..inside })
    }

    fn sequence(&mut self, parts: Vec<Entry>) -> Result<Entry> {
        match parts[..] {
            [] => Ok(NOTHING),
            [only] => Ok(only),
            _ => self.group(parts),
        }
    }

    /// One turn over `parts`, of which there is at least one.
    fn group(&mut self, mut parts: Vec<Entry>) -> Result<Entry> {
        for part in &mut parts {
            *part = self.split(*part)?;
        }
        let most = usize::try_from(self.max_count).unwrap_or(usize::MAX);
        loop {
            let first = self.entries.len();
            self.entries.make_room(parts.len())?;
            self.entries.append(&mut parts);
            let end = self.entries.len();
            // `parts` has kept its capacity.
            parts.extend(
                (first..end)
                    .step_by(most)
                    .map(|first| Entry::once(Turn::Parts { first, len: most.min(end - first) })),
            );
            if let [only] = parts[..] {
                return Ok(only);
            }
        }
    }

    /// Turns a loop that is too long into a loop over full loops, and then the rest.
    fn split(&mut self, entry: Entry) -> Result<Entry> {
        let (most, Entry { count, stride, .. }) = (self.max_count, entry);
        if count <= most {
            return Ok(entry);
        }
        let turn = self.group(vec![Entry { offset: 0, count: most, ..entry }])?.turn;
        let full = Entry { count: count / most, stride: stride * most as i64, turn, ..entry };
        match count % most {
            0 => self.split(full),
            rest => {
                let rest = Entry { count: rest, ..entry }.moved((count - rest) as i64 * stride);
                self.group(vec![full, rest])
            }
        }
    }
}

/// Adds `part` to a list, as more of the last run if it goes on with that.
fn append(parts: &mut Vec<Entry>, part: Entry) -> Result<()> {
    if let Some(last) = parts.last_mut()
        && let Some(basic) = last.as_run().filter(|&basic| part.as_run() == Some(basic))
        && last.offset + last.count as i64 * basic.size as i64 == part.offset
    {
        (last.count, last.stride) = (last.count + part.count, basic.size as i64);
    } else if part.turn != NOTHING.turn {
        parts.try_push(part)?;
    }
    Ok(())
}
