//! Complex numbers in the forms that programs gave them before they had a class.

use crate::convert::ConvertError;
use crate::datatype::{Class, Compound, Datatype, Float, Member, TypeError};

const WORDS: [&[u8]; 2] = [b"real", b"imaginary"];

/// Whether `datatype` has the very bytes of a complex number of `size`: two floats in an array, or
/// in a record that [names its parts](parts_of).
pub fn spells_out_complex(datatype: &Datatype, part: &Float, size: usize) -> bool {
    let is_part = |half: &Datatype| {
        2 * half.size() == size && matches!(half.class(), Class::Float(float) if float == part)
    };
    datatype.size() == size
        && match datatype.class() {
            Class::Array(array) => is_part(&array.element),
            Class::Compound(compound) => parts_of(compound).is_some_and(|[real, imaginary]| {
                real.offset == 0 && is_part(&real.datatype) && is_part(&imaginary.datatype)
            }),
            _ => false,
        }
}

/// Those of a record of just two numbers, called "real" and "imaginary", cut to any length.
pub fn parts_of(record: &Compound) -> Option<[&Member; 2]> {
    let members = Some(record.members()).filter(|members| members.len() == 2)?;
    let [real, imaginary] = WORDS.map(|word| {
        members.iter().find(|member| {
            word.starts_with(&member.name)
                && matches!(member.datatype.class(), Class::Integer(_) | Class::Float(_))
        })
    });
    Some([real?, imaginary?])
}

/// A complex type as the record whose members have the names of `parts`.
pub fn as_record(complex: &Datatype, parts: [&Member; 2]) -> Result<Datatype, ConvertError> {
    let half = complex.complex_part().expect("it is complex");
    let made = Datatype::compound(complex.size()).and_then(|mut record| {
        record.insert_member(&parts[0].name, 0, half.clone())?;
        record.insert_member(&parts[1].name, half.size(), half)?;
        Ok(record)
    });
    made.map_err(|error| match error {
        TypeError::OutOfMemory(error) => error.into(),
        _ => unreachable!("the two halves fit, and their names differ"),
    })
}
