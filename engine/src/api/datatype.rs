//! What the bytes of an element mean, and the Rust types that say so themselves.

#![forbid(unsafe_code)]

use super::{Dataspace, Error, Plan};
use crate::datatype::{
    ByteOrder, Charset, Class, Datatype as Type, Ending, Member, Text, TypeError,
};
use bytemuck::Pod;

/// What the bytes of one element mean.
///
/// Slices of an [`Element`] need none. One is for data whose type is known only at run time, or is
/// not this machine's, and goes to [`Plan::with_types`].
// No constructor makes a type that holds pointers, which a safe call could not trust.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Datatype(pub(super) Type);

impl Datatype {
    /// The type of `T`.
    pub fn of<T: Element>() -> Result<Self, Error> {
        let datatype = T::datatype()?;
        let (size, described) = (size_of::<T>(), datatype.size());
        if size != described {
            return Err(Error::ElementSize { name: std::any::type_name::<T>(), size, described });
        }
        Ok(datatype)
    }

    /// IEEE's float of 16 bits.
    pub fn float16() -> Self {
        Self(Type::ieee(2, ByteOrder::NATIVE))
    }

    /// UTF-8 text in `size` bytes, of which those left over are zero.
    pub fn string(size: usize) -> Result<Self, Error> {
        checked(Type::string(size, Text::new(Charset::Utf8, Ending::Zeros)))
    }

    /// Integers with names, by which they convert to another enumeration.
    pub fn enumeration<T: Element>(constants: &[(&str, T)]) -> Result<Self, Error> {
        let mut made = checked(Type::enumeration(Self::of::<T>()?.0))?;
        for (name, value) in constants {
            let value = bytemuck::bytes_of(value);
            made.0.insert_constant(name.as_bytes(), value).map_err(Error::other)?;
        }
        Ok(made)
    }

    /// A record of `size` bytes, with each member's name, offset and type. Records convert by their
    /// members' names, and those that the source lacks keep their values.
    pub fn record(size: usize, members: &[(&str, usize, Datatype)]) -> Result<Self, Error> {
        let mut made = checked(Type::compound(size))?;
        for (name, offset, member) in members {
            made.0
                .insert_member(name.as_bytes(), *offset, member.0.clone())
                .map_err(Error::other)?;
        }
        Ok(made)
    }

    /// An array of this type, as one element.
    pub fn array(&self, dims: &[u64]) -> Result<Self, Error> {
        checked(Type::array(self.0.clone(), dims))
    }

    /// This type, with every number in it stored in `order`.
    pub fn with_order(&self, order: ByteOrder) -> Result<Self, Error> {
        let reordered = |part: &Type| Self(part.clone()).with_order(order);
        match self.0.class() {
            // The engine refuses an enumeration with constants, as HDF5 does, so it is made anew.
            Class::Enumeration(old) => {
                let (old_base, base) = (Self(old.base().clone()), reordered(old.base())?);
                let convert = Plan::with_types(&Dataspace::new(&[])?, &old_base, None, &base)?;
                let (mut made, mut value) =
                    (checked(Type::enumeration(base.0))?, vec![0u8; self.size()]);
                for constant in old.constants() {
                    convert.run(&constant.value, &mut value)?;
                    made.0.insert_constant(&constant.name, &value).map_err(Error::other)?;
                }
                Ok(made)
            }
            Class::Array(old) => reordered(&old.element)?.array(&old.dims),
            Class::Compound(old) => {
                let mut made = checked(Type::compound(self.size()))?;
                for Member { name, offset, datatype } in old.members() {
                    let member = reordered(datatype)?.0;
                    made.0.insert_member(name, *offset, member).map_err(Error::other)?;
                }
                Ok(made)
            }
            _ => checked(self.0.with_order(order)),
        }
    }

    /// The bytes in one element.
    pub fn size(&self) -> usize {
        self.0.size()
    }
}

fn checked(made: Result<Type, TypeError>) -> Result<Datatype, Error> {
    made.map(Datatype).map_err(Error::other)
}

/// A Rust type that knows its [`Datatype`]: a number, an array of elements, or a record of yours.
///
/// [`Pod`] is what lets any bytes be written to it. The crate `bytemuck` derives that.
///
/// ```
/// #![forbid(unsafe_code)]
/// use h5slab_engine::{Dataspace, Datatype, Element, Error, Plan};
/// use std::mem::offset_of;
///
/// #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
/// #[repr(C)]
/// struct Star {
///     mass: f64,
///     place: [f32; 2],
/// }
///
/// impl Element for Star {
///     fn datatype() -> Result<Datatype, Error> {
///         let mass = ("mass", offset_of!(Star, mass), Datatype::of::<f64>()?);
///         let place = ("place", offset_of!(Star, place), Datatype::of::<[f32; 2]>()?);
///         Datatype::record(size_of::<Star>(), &[mass, place])
///     }
/// }
///
/// let stars = [Star { mass: 2.0, place: [0.0; 2] }, Star { mass: 5.0, place: [1.0; 2] }];
/// let (star, all) = (Datatype::of::<Star>()?, Dataspace::new(&[2])?);
/// let only_mass = Datatype::record(4, &[("mass", 0, Datatype::of::<f32>()?)])?;
/// let mut masses = [0f32; 2];
/// Plan::with_types(&all, &star, None, &only_mass)?.run(&stars, &mut masses)?;
/// assert_eq!(masses, [2.0, 5.0]);
/// # Ok::<(), Error>(())
/// ```
pub trait Element: Pod {
    /// A type of the same size.
    fn datatype() -> Result<Datatype, Error>;
}

macro_rules! numbers {
    ($($number:ty)* => $of_size:expr) => {$(
        impl Element for $number {
            fn datatype() -> Result<Datatype, Error> {
                Ok(Datatype($of_size(size_of::<Self>(), ByteOrder::NATIVE)))
            }
        }
    )*};
}

numbers!(i8 i16 i32 i64 i128 isize => |size, order| Type::integer(size, true, order));
numbers!(u8 u16 u32 u64 u128 usize => |size, order| Type::integer(size, false, order));
numbers!(f32 f64 => Type::ieee);

impl<T: Element, const N: usize> Element for [T; N] {
    fn datatype() -> Result<Datatype, Error> {
        Datatype::of::<T>()?.array(&[N as u64])
    }
}
