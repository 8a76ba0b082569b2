//! Compounds. Members are matched by name and flattened to fields. A block of records is then
//! converted field by field, so that each field runs on the vector kernels. Short fields take
//! their turns in groups.

use super::Composite;
use super::grouped::{FEWEST_RECORDS, Groups, LONG_FIELD};
use crate::convert::compile::Compiler;
use crate::convert::{Conversion, ConvertError, Hooks, Stopped};
use crate::datatype::{Class, Compound, Datatype, Kind};
use crate::kernel::copy::copy_block;
use crate::kernel::{Block, DefaultFloats, Simd, Stage, Step};
use crate::memory::{TryGrow, vec_for};

/// Both sides of a block stay in the first-level cache while its fields take turns.
const BLOCK_BYTES: usize = 16384;

#[derive(Debug)]
pub struct Record {
    src_size: usize,
    dst_size: usize,
    /// In the order of their source offsets.
    fields: Vec<Field>,
    groups: Groups,
    /// How many records are converted together, unless the conversion may stop.
    per_block: usize,
    pub keeps_destination: bool,
    pub allocates: bool,
    simd: Simd,
}

/// `count` packed values in each record.
#[derive(Debug)]
pub(super) struct Field {
    pub src_offset: usize,
    pub dst_offset: usize,
    pub count: usize,
    pub conversion: Conversion,
    /// One of the record's groups can stand in for the conversion.
    pub is_grouped: bool,
}

impl Field {
    pub fn src_bytes(&self) -> usize {
        self.count * self.conversion.src_size
    }

    fn dst_bytes(&self) -> usize {
        self.count * self.conversion.dst_size
    }
}

/// A member's field, and its types if neighbours with the same ones can join it.
type Matched<'a> = (Field, Option<(&'a Datatype, &'a Datatype)>);

impl Record {
    pub fn new(src: &Datatype, dst: &Datatype, compiler: Compiler) -> Result<Self, ConvertError> {
        let (mut matched, simd) = (Vec::new(), compiler.simd);
        match_members(&mut matched, (src, 0), (dst, 0), compiler)?;
        matched.sort_unstable_by_key(|(field, _)| field.src_offset);
        matched.dedup_by(|(next, next_types), (field, types)| {
            let touches = next.src_offset == field.src_offset + field.src_bytes()
                && next.dst_offset == field.dst_offset + field.dst_bytes();
            let joins = touches && next_types == types;
            field.count += if joins { next.count } else { 0 };
            joins
        });
        let mut fields = vec_for(matched.len())?;
        fields.extend(matched.into_iter().map(|(field, _)| field));

        let covered: usize = fields.iter().map(Field::dst_bytes).sum();
        let keeps_destination =
            covered < dst.size() || fields.iter().any(|field| field.conversion.keeps_destination());
        let allocates = fields.iter().any(|field| field.conversion.allocates());
        let (src_size, dst_size) = (src.size(), dst.size());
        let groups = Groups::new(&mut fields, (src_size, dst_size), !keeps_destination, simd)?;
        let per_block = match groups.turns() + fields.iter().filter(|f| !f.is_grouped).count() {
            1 => usize::MAX,
            _ => (BLOCK_BYTES / (src_size + dst_size)).max(FEWEST_RECORDS),
        };
        Ok(Self {
            src_size,
            dst_size,
            fields,
            groups,
            per_block,
            keeps_destination,
            allocates,
            simd,
        })
    }

    pub unsafe fn run(
        &self,
        src: *const u8,
        dst: *mut u8,
        count: usize,
        hooks: &Hooks,
    ) -> Result<(), Stopped> {
        // A conversion that may stop must leave whole records behind, and ask its handler in order.
        let may_stop = self.allocates || hooks.handler().is_some();
        let floats = (!may_stop && count >= FEWEST_RECORDS).then(DefaultFloats::enter);
        let (mut first, followed) = (0, count.saturating_sub(self.groups.spare_records()));
        while first < count {
            let end = if first < followed { followed } else { count };
            let records = if may_stop { 1 } else { self.per_block.min(end - first) };
            let grouping =
                floats.as_ref().filter(|_| first < followed && records >= FEWEST_RECORDS);
            // SAFETY: these records are among the caller's, and each field lies within a record.
            unsafe {
                let (src, dst) = (src.add(first * self.src_size), dst.add(first * self.dst_size));
                grouping.inspect(|floats| self.groups.run(floats, src, dst, records));
                for (index, field) in self.fields.iter().enumerate() {
                    if field.is_grouped && grouping.is_some() {
                        continue;
                    }
                    let (from, to) = (src.add(field.src_offset), dst.add(field.dst_offset));
                    if let Err(stopped) = self.run_field(field, from, to, records, hooks) {
                        field.conversion.discard(to, stopped.done, hooks);
                        discard_fields(&self.fields[..index], dst, hooks);
                        return Err(Stopped { done: first, ..stopped });
                    }
                }
            }
            first += records;
        }
        Ok(())
    }

    /// # Safety
    /// `src` and `dst` are the field's place in the first of `records` records.
    #[inline]
    unsafe fn run_field(
        &self,
        field: &Field,
        src: *const u8,
        dst: *mut u8,
        records: usize,
        hooks: &Hooks,
    ) -> Result<(), Stopped> {
        let Field { count, conversion, .. } = field;
        let is_nested = matches!(conversion.as_composite(), Some(Composite::Record(_)));
        let fits_stage = Stage::elements(field.src_bytes().max(field.dst_bytes())) > 1;
        // SAFETY: each route touches only the field of each record.
        unsafe {
            if records > 1 && conversion.is_copy() {
                self.copy(field.src_bytes(), records, (src, self.src_size), (dst, self.dst_size));
                Ok(())
            } else if records > 1 && *count < LONG_FIELD && fits_stage && !is_nested {
                self.run_staged(field, src, dst, records, hooks)
            } else {
                (0..records).try_for_each(|at| {
                    conversion.run_parts(
                        src.add(at * self.src_size),
                        dst.add(at * self.dst_size),
                        *count,
                        hooks,
                    )
                })
            }
        }
    }

    /// Never inlined, so that nested records do not each hold two stages.
    ///
    /// # Safety
    /// As for [`Self::run_field`], and a stage holds the field on either side.
    #[inline(never)]
    unsafe fn run_staged(
        &self,
        field: &Field,
        src: *const u8,
        dst: *mut u8,
        records: usize,
        hooks: &Hooks,
    ) -> Result<(), Stopped> {
        let (mut src_stage, mut dst_stage) = (Stage::new(), Stage::new());
        let (src_bytes, dst_bytes) = (field.src_bytes(), field.dst_bytes());
        let per_stage = Stage::elements(src_bytes.max(dst_bytes)) as usize;
        for first in (0..records).step_by(per_stage) {
            let records = per_stage.min(records - first);
            // SAFETY: the stages hold this many fields. A field that fills its record is packed.
            unsafe {
                let (src, dst) = (src.add(first * self.src_size), dst.add(first * self.dst_size));
                let from =
                    if src_bytes == self.src_size { src.cast_mut() } else { src_stage.start() };
                let to = if dst_bytes == self.dst_size { dst } else { dst_stage.start() };
                if from.cast_const() != src {
                    self.copy(src_bytes, records, (src, self.src_size), (from, src_bytes));
                }
                if to != dst && field.conversion.keeps_destination() {
                    self.copy(dst_bytes, records, (dst, self.dst_size), (to, dst_bytes));
                }
                field.conversion.run_parts(from, to, records * field.count, hooks)?;
                if to != dst {
                    self.copy(dst_bytes, records, (to, dst_bytes), (dst, self.dst_size));
                }
            }
        }
        Ok(())
    }

    /// # Safety
    /// Both sides, each an address and a stride, have `count` runs of `run` bytes, and lie apart.
    #[inline]
    unsafe fn copy(
        &self,
        run: usize,
        count: usize,
        src: (*const u8, usize),
        dst: (*mut u8, usize),
    ) {
        let inner = Step { count, src: src.1 as isize, dst: dst.1 as isize };
        // SAFETY: the same contract.
        unsafe { copy_block(self.simd, src.0, dst.0, &Block::one_row(run, inner)) };
    }

    pub unsafe fn discard(&self, dst: *mut u8, count: usize, hooks: &Hooks) {
        if self.allocates {
            // SAFETY: each record is among the caller's.
            (0..count).for_each(|at| unsafe {
                discard_fields(&self.fields, dst.add(at * self.dst_size), hooks)
            });
        }
    }
}

impl std::fmt::Display for Record {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let copied = self.fields.iter().filter(|field| field.conversion.is_copy()).count();
        let manner = if self.allocates { "one at a time" } else { "field by field" };
        write!(
            out,
            "records, {manner}; fields copied: {copied}, converted: {}",
            self.fields.len() - copied
        )
    }
}

/// # Safety
/// These fields of `record` hold finished values.
unsafe fn discard_fields(fields: &[Field], record: *mut u8, hooks: &Hooks) {
    for field in fields {
        // SAFETY: the same contract.
        unsafe { field.conversion.discard(record.add(field.dst_offset), field.count, hooks) };
    }
}

/// A compound without members has nothing to lose, and asks for nothing.
fn check_related(from: &Compound, to: &Compound) -> Result<(), ConvertError> {
    let shares_a_name = from.members().iter().any(|member| to.member(&member.name).is_some());
    match (from.members(), to.members()) {
        ([src, ..], [dst, ..]) if !shares_a_name => {
            Err(ConvertError::unrelated(Kind::Compound, Some(&src.name), Some(&dst.name)))
        }
        _ => Ok(()),
    }
}

/// Adds the fields of two types that lie at the given offsets in their records.
fn match_members<'a>(
    matched: &mut Vec<Matched<'a>>,
    (src, src_offset): (&'a Datatype, usize),
    (dst, dst_offset): (&'a Datatype, usize),
    compiler: Compiler,
) -> Result<(), ConvertError> {
    if let (Class::Compound(from), Class::Compound(to)) = (src.class(), dst.class())
        && (src.holds_pointers() || src != dst)
    {
        check_related(from, to)?;
        let mut outcome = Ok(());
        for member in from.members() {
            let Some(partner) = to.member(&member.name) else { continue };
            let (src, dst) = (
                (&member.datatype, src_offset + member.offset),
                (&partner.datatype, dst_offset + partner.offset),
            );
            let added = match compiler.preferred(src.0, dst.0) {
                Some(conversion) => add_field(matched, src, dst, conversion),
                None => match_members(matched, src, dst, compiler),
            };
            // Another library may overcome the other refusals, so they must not hide this one.
            match added {
                Err(error) if error.is_unrelated() => return Err(error.in_member(&member.name)),
                Err(error) if outcome.is_ok() => outcome = Err(error.in_member(&member.name)),
                _ => {}
            }
        }
        return outcome;
    }
    add_field(matched, (src, src_offset), (dst, dst_offset), compiler.own(src, dst)?)
}

fn add_field<'a>(
    matched: &mut Vec<Matched<'a>>,
    (src, src_offset): (&'a Datatype, usize),
    (dst, dst_offset): (&'a Datatype, usize),
    mut conversion: Conversion,
) -> Result<(), ConvertError> {
    let (mut count, mut types) = (1, Some((src, dst)));
    while let Some(Composite::Array { element, .. }) = conversion.as_composite() {
        conversion = element.clone();
        count = src.size() / conversion.src_size;
    }
    if conversion.is_copy() {
        (conversion, count, types) = (Conversion::copy(1), src.size(), None);
    }
    Ok(matched.try_push((
        Field { src_offset, dst_offset, count, conversion, is_grouped: false },
        types,
    ))?)
}
